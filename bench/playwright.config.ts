import tests from "../end2end/playwright.config.ts";
import { ROW_SECONDS } from "./support/settings.ts";

export default {
  ...tests,
  testDir: ".",
  testMatch: "*.bench.ts",
  outputDir: "../end2end/test-results",
  preserveOutput: "failures-only",
  reporter: [["list"], ["./support/reporter.ts"]],
  workers: 1,
  // Each row has a time limit of its own.
  timeout: 0,
  expect: { timeout: ROW_SECONDS * 1000 },
  use: { ...tests.use, actionTimeout: ROW_SECONDS * 1000 },
};

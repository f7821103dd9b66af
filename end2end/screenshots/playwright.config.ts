import tests from "../playwright.config.ts";

export default {
  ...tests,
  testDir: ".",
  testMatch: "guide.ts",
  outputDir: "../test-results",
  use: { ...tests.use, viewport: { width: 1440, height: 860 } },
};

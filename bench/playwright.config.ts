import tests from "../end2end/playwright.config.ts";

export default { ...tests, testDir: ".", testMatch: "*.bench.ts", outputDir: "../end2end/test-results", workers: 1, timeout: 300_000 };

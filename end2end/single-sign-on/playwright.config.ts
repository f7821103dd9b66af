import tests from "../playwright.config.ts";

export default { ...tests, testDir: ".", outputDir: "../test-results" };

// Playwright only runs the test. It needs its own build of Firefox, so Puppeteer drives Mozilla's by WebDriver BiDi.
import { defineConfig } from "@playwright/test";

export default defineConfig({ outputDir: "../test-results", timeout: 240_000, expect: { timeout: 20_000 }, reporter: "list" });

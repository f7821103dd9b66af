import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { type Browser, launch } from "puppeteer-core";
import { superDialog } from "../support/samples.ts";
import { Server } from "../support/server.ts";
import { Tab } from "./tab.ts";

const FIREFOX = process.env.FIREFOX ?? execSync("command -v firefox-esr || command -v firefox").toString().trim();
const PASSWORD = "a pot of green tea";
const SAVE_TO_DOWNLOAD_DIR = 2;

const test = base.extend<{ server: Server; downloads: string; firefox: Browser }>({
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.dispose();
  },
  downloads: async ({}, use, { outputDir }) => {
    mkdirSync(join(outputDir, "downloads"), { recursive: true });
    await use(join(outputDir, "downloads"));
  },
  firefox: async ({ downloads }, use) => {
    const extraPrefsFirefox = { "browser.download.dir": downloads, "browser.download.folderList": SAVE_TO_DOWNLOAD_DIR };
    const defaultViewport = { width: 1440, height: 900 };
    const firefox = await launch({ browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox, defaultViewport });
    await use(firefox);
    await firefox.close();
  },
});

test("a flow is imported, edited, checked, tried, exported and reviewed", async ({ server, downloads, firefox }) => {
  const page = await firefox.newPage();
  const [tab, crashes] = [new Tab(page), [] as string[]];
  page.on("pageerror", (error) => crashes.push(String(error)));

  await test.step("sign in and import", async () => {
    await page.goto(server.signInLink);
    await tab.find("[data-template]");
    await tab.screenshot("1 home");
    const file = test.info().outputPath(superDialog.name);
    writeFileSync(file, superDialog.text);
    await (await page.$("input[type=file]"))!.uploadFile(file);
    await tab.find("[data-canvas][data-view]");
  });
  const flow = new URL(page.url()).pathname;
  const stored = () => tab.fetch(`/api${flow}/export`);

  await test.step("drag a card, pan and zoom", async () => {
    const view = () => page.$eval("[data-canvas]", (canvas) => canvas.getAttribute("data-view")!.split(",").map(Number));
    await page.goto(`${server.origin}${flow}?view=40,120,1`);
    const before = await tab.middleOf("[data-node=bye] .card-head");
    await tab.drag(before, { x: before.x + 80, y: before.y + 160 });
    const after = await tab.middleOf("[data-node=bye] .card-head");
    // It snaps to the grid.
    expect(Math.hypot(after.x - before.x - 80, after.y - before.y - 160)).toBeLessThan(20);
    await page.mouse.wheel({ deltaY: 40 });
    await expect.poll(view).toEqual([40, 80, 1]);
    await page.keyboard.press("-");
    await expect.poll(async () => (await view())[2]).toBeLessThan(1);
    await page.goto(`${server.origin}${flow}?view=40,120,1`);
  });

  await test.step("connect and undo", async () => {
    await tab.drag(await tab.middleOf("[data-node=ask] [data-port=new]"), { x: 640, y: 640 });
    await tab.click("[role=menuitem]", "Scripted line");
    await expect.poll(async () => JSON.parse(await stored()).nodes[0].edges).toHaveLength(2);
    await tab.screenshot("2 connected");
    await tab.withControl("z");
    await expect.poll(stored).toBe(superDialog.text);
  });

  const changed = superDialog.text.replace("See you then.", "See you at the door.");
  await test.step("type a slip, see the problem, and mend it", async () => {
    await tab.click("[data-node=bye] .card-head");
    await tab.type("[data-field=static_text]", " Café, {{hour}}!");
    await tab.find("[data-node=bye]", "Café, hour");
    await tab.click(".problem-counts", "1 warning");
    await tab.click(".problem", "hour");
    await tab.find(".problem-details", "hour");
    await tab.screenshot("3 problems");
    await tab.click("[data-field=static_text]");
    await tab.withControl("a");
    await page.keyboard.type("See you at the door.");
    await tab.click(".problem-counts", "No problems");
    await expect.poll(stored).toBe(changed);
  });

  await test.step("try it", async () => {
    await tab.click(".open-preview");
    await tab.find(".bubble.agent");
    await tab.type(".preview-composer textarea", "Monday\n");
    await tab.click(".preview-offer", "They name a day");
    await tab.find(".bubble.agent", "See you at the door.");
    await tab.screenshot("4 preview");
  });

  await test.step("export", async () => {
    await tab.click(".top-bar button", "Export");
    await tab.find("dialog", "See you at the door.");
    await tab.screenshot("5 export");
    await tab.click("dialog button", "Download");
    const file = join(downloads, superDialog.name);
    await expect.poll(() => existsSync(file) && readFileSync(file, "utf8")).toBe(changed);
  });

  await test.step("have it reviewed, and publish it", async () => {
    const { url } = JSON.parse(await tab.fetch("/api/invitations", { role: "reviewer" }));
    const joining = { secret: new URL(url).hash.slice(1), name: "Reviewer One", sign_in_name: "reviewer", password: PASSWORD };
    await fetch(`${server.origin}/api/sign-in/join`, { method: "POST", body: JSON.stringify(joining) });
    await page.goto(server.origin + flow);
    await tab.click(".top-bar button", "Request review");
    await tab.type("dialog textarea", "Say where to meet");
    await tab.click("dialog button", "Request review");
    await tab.find("[data-review-state] > *", "In review");

    const theirs = new Tab(await (await firefox.createBrowserContext()).newPage());
    await theirs.page.goto(`${server.origin}/sign-in?next=${flow}/reviews/1`);
    await theirs.type("form input", "reviewer");
    await theirs.screenshot("6 sign-in");
    await theirs.type("[type=password]", `${PASSWORD}\n`);
    await theirs.find(".change", "at the door");
    await theirs.click(".top-bar button", "Approve");
    await theirs.click("dialog button", "Approve");

    await page.bringToFront();
    await tab.find("[data-review-state] > *", "Ready to publish");
    await tab.screenshot("7 review");
    await tab.click(".top-bar button", "Publish");
    await tab.find("main", "Version 2 is published");
    await tab.screenshot("8 published");
    expect(await tab.fetch(`/api${flow}/published`)).toBe(changed);
  });
  expect(crashes).toEqual([]);
});

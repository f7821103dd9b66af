import type { Route } from "@playwright/test";
import { smallFlow } from "../support/screens.ts";
import { expect, test } from "../support/index.ts";

const badGateway = (route: Route) => route.fulfill({ status: 502, contentType: "text/html", body: "<h1>502 Bad Gateway</h1>" });

test("when a server dies under a request, reads are made again and an edit is not applied twice", async ({ edit, page }) => {
  await page.route("**/draft*", badGateway, { times: 1 });
  const editor = await edit(smallFlow(), "node=greet");
  await expect(page.locator(".company[data-live]")).toBeAttached();
  const flow = `/api/flows/${editor.id}`;

  // It is committed, and only the answer is lost.
  await page.route("**/edits?*", (route) => route.fetch().then(() => badGateway(route)), { times: 1 });
  await editor.field("instruction").fill("Ask kindly.");
  await expect.poll(() => editor.stored()).toContain("Ask kindly.");
  await editor.saved();
  expect((await (await page.request.get(flow)).json()).revision).toBe(1);

  // The socket stays open, as it does when it is on another server.
  for (const path of [flow, `${flow}/outlook`]) await page.route(`**${path}`, badGateway, { times: 3 });
  await page.request.patch(flow, { data: { name: "Front desk" } });
  await page.request.post(`${flow}/reviews`, { data: { revision: 1 } });
  await expect(page).toHaveTitle(/Front desk/);
  await expect(page.getByRole("link", { name: "Ready to publish" })).toBeVisible();
});

import { readFileSync } from "node:fs";
import { audit } from "../support/audit.ts";
import { expect, test, turing } from "../support/index.ts";
import { button, runCommand, tab } from "../support/screens.ts";

test.use({ viewport: { width: 1280, height: 720 } });

const fixture = (name: string) => readFileSync(new URL(`../../flow-core/tests/core/testing/${name}`, import.meta.url), "utf8");

test("a flow is compared on both engines, moved to playbooks and published", async ({ edit, page }) => {
  const flow = { name: "bakery.json", text: fixture("bakery.json") };
  const editor = await edit(flow);
  const api = `/api/flows/${editor.id}`;
  await page.request.put(`${api}/tests`, { data: fixture("bakery.tests.yaml") });
  const [tally, preview] = [page.locator(".test-tally"), page.getByRole("region", { name: "Preview" })];
  const [engines, both] = [page.getByRole("region", { name: "Engines", exact: true }), page.locator(".parting")];
  const row = (name: string) => page.getByRole("listbox", { name: "Tests" }).getByRole("option", { name });
  await expect(tally).toHaveText("4 tests pass");

  await runCommand(page, "compare engines");
  await expect(engines).toContainText("The engines part in 2 of 4 tests.");
  await row("Sold out").click();
  await expect(both).toContainText("The engines agree.");
  await row("Dithers").click();
  await expect(both).toContainText("Step 3, “Well”: The graph engine ends at sorry, but the playbook engine stays at pay.");
  await expect(both.getByRole("row", { name: "Says" }).getByRole("cell")).toHaveText(["“Another time, then.”", "Instruction: Ask them to pay for the rye."]);
  await expect(both).not.toContainText("`");
  await expect(editor.card("sorry")).toHaveClass(/lit-warning/);
  await expect(editor.card("pay")).toHaveClass(/lit-warning/);
  await audit(page, "where the engines part", ".card.dimmed");
  await button(both, "Open in preview").last().click();
  await expect(button(preview, "Playbook")).toHaveAttribute("aria-pressed", "true");
  await expect(preview).toContainText("Only in this preview");
  await expect(preview.getByRole("alert")).toContainText("The test fails here.");
  await expect(tally).toHaveText("4 tests pass");
  await engines.getByRole("switch").click();
  await expect(both).toHaveCount(0);

  await button(preview, "Graph").click();
  await expect(button(preview, "Step back")).toBeDisabled();
  await preview.getByRole("textbox", { name: "Message" }).fill("Rye");
  await page.keyboard.press("Enter");
  await expect(preview).toContainText("Which exit of “Greet”");
  await button(preview, "Playbook").click();
  await expect(tally).toHaveText("1 of 4 tests fails");
  await expect(button(engines, "Playbook")).toHaveAttribute("aria-pressed", "true");
  await expect(preview.getByRole("log")).not.toContainText("Rye");
  await preview.getByRole("textbox", { name: "Message" }).fill("Rye");
  await page.keyboard.press("Enter");
  await expect(preview).toContainText("Which rule of “Greet”");
  await button(page.locator(".top-bar"), "Undo").click();
  await expect(button(preview, "Graph")).toHaveAttribute("aria-pressed", "true");
  await expect(button(preview, "Step back")).toBeDisabled();
  await button(engines, "Playbook").click();
  await expect.poll(async () => (await page.request.get(`${api}/tests`)).text()).toContain("mode: playbook");
  expect(await editor.exported()).toBe(flow.text);

  const { revision, published } = await (await page.request.get(api)).json();
  await page.request.post(`${api}/publish`, { data: { revision, against: published } });
  await page.goto(`/flows/${editor.id}/published`);
  await expect(page.getByText("New conversations run on the playbook engine.")).toBeVisible();

  await edit({ ...flow, text: flow.text.replace('"id": "thanks"', '"id": "sorry"').replace('"thanks"', '"sorry"') });
  await button(page.locator(".top-bar"), "Preview").click();
  await button(preview, "Playbook").click();
  await expect(preview.getByRole("alert")).toContainText("which a playbook cannot hold");
  await expect(button(preview, "Show where")).toBeVisible();

  await edit(turing);
  await button(page.locator(".top-bar"), "Preview").click();
  await expect(preview.getByRole("textbox", { name: "Message" })).toBeVisible();
  await expect(page.getByRole("group", { name: "Engine" })).toHaveCount(0);
});

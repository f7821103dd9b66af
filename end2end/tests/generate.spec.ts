import { audit } from "../support/audit.ts";
import { expect, test } from "../support/index.ts";
import { testWithModel } from "../support/model.ts";

const SECRET = "k7Qp2mXv9Lr4Tz8w";
const TEA = `# Tea by telephone.
system_prompt: You sell tea.
initial_node: ask
environment_variables:
  API_KEY: ${SECRET}
nodes:
  - id: ask
    name: Ask # Kept short.
    instruction: Ask which tea they want.
    edges:
      - { id: chosen, condition: They choose, target_node_id: done }
  - id: done
    name: Done
    static_text: Thank you.
    is_final: true
`;
const bye = { id: "bye", name: "Bye", static_text: "Goodbye.", is_final: true };
const flow = (start: string) => JSON.stringify({ system_prompt: "Sell tea.", initial_node: start, nodes: [bye] });
const plan = (summary: string, ...operations: object[]) => ({ say: JSON.stringify({ operations, summary }) });

test("without a model, it says how to set one up", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Describe a flow" }).click();
  await expect(page.getByRole("dialog")).toContainText("TURNWISE_LLM");
  await page.getByRole("link", { name: "Open the Model page" }).click();
  await expect(page.getByText("No model is set up")).toBeVisible();
});

testWithModel("a description is cancelled, fails, keeps an error, and is repaired", async ({ page, model }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Describe a flow" }).click();
  const dialog = page.getByRole("dialog");
  const make = dialog.getByRole("button", { name: "Make the flow" });
  await dialog.getByLabel("What should the conversation do?").fill("Sell tea by telephone");
  await dialog.getByRole("button", { name: "SuperDialog" }).click();

  model.replies.push({ say: flow("bye").slice(0, 60) }, { say: "word ".repeat(50), until: new Promise(() => {}) });
  await make.click();
  await expect(dialog.getByRole("status")).toContainText(/cut off.*attempt 2 of 3.*200 characters/);
  await audit(page, "describing");
  await dialog.getByRole("button", { name: "Cancel" }).click();

  model.replies.push({ status: 401 });
  await make.click();
  await expect(dialog.getByRole("alert")).toContainText("refused");

  model.otherwise = () => ({ say: flow("elsewhere") });
  await make.click();
  await expect(dialog.getByRole("alert")).toContainText("could not repair 1 error");
  await dialog.getByRole("button", { name: "Describe it again" }).click();

  model.replies.push({ say: flow("elsewhere") }, { say: `Mended:\n\`\`\`json\n${flow("bye")}\n\`\`\`` });
  await make.click();
  await expect(page.locator("[data-canvas]")).toContainText("Goodbye.");
  expect(await (await page.request.get("/api/flows")).json()).toHaveLength(2);
});

testWithModel("a change is rejected, accepted over a colleague's, and undone in one step", async ({ page, model, edit }) => {
  const editor = await edit({ name: "tea.yaml", text: TEA });
  await editor.select("ask");
  await page.getByRole("button", { name: "Ask for a change" }).click();
  const dialog = page.getByRole("dialog", { name: "Ask for a change" });
  const proposal = page.getByRole("dialog", { name: "Proposed change" });
  const propose = dialog.getByRole("button", { name: "Propose a change" });
  await expect(dialog).toContainText("About “Ask”");
  await dialog.getByLabel("What should change?").fill("Let them leave without tea");

  model.replies.push(plan("They can already."));
  await propose.click();
  await expect(dialog.getByRole("alert")).toContainText("They can already.");

  const leave = { op: "add", path: "/nodes/ask/edges", value: `{"id":"none","condition":"No tea","target_node_id":"bye"}` };
  model.otherwise = () => plan("Leads nowhere.", { ...leave, value: leave.value.replace("bye", "elsewhere") });
  await propose.click();
  await expect(proposal).toContainText("Adds 1 error");
  await page.keyboard.press("Delete");
  await page.keyboard.press("Escape");
  await expect(proposal).toBeHidden();
  expect(await editor.stored()).toBe(TEA);

  const kindly = { op: "replace", path: "/nodes/ask/instruction", find: "Ask", value: "Kindly ask" };
  model.replies.push(plan("Adds <b>a goodbye</b>.", { op: "add", path: "/nodes", value: JSON.stringify(bye) }, leave, kindly));
  await propose.click();
  await expect(proposal).toContainText("Adds <b>a goodbye</b>.");
  await expect(proposal.locator(".card.lit-success")).toContainText("Goodbye.");
  await page.keyboard.press("j");
  await expect(proposal.locator(".change.chosen")).toHaveCount(1);
  await audit(page, "a proposal", ".card.dimmed");

  const theirs = TEA.replace("they want", "they fancy");
  const colleague = await editor.inNewTab();
  await colleague.select("ask");
  await colleague.field("instruction").fill("Ask which tea they fancy.");
  await expect.poll(() => colleague.stored()).toBe(theirs);
  await expect(page.locator(".workspace .canvas")).toContainText("they fancy");
  await proposal.getByRole("button", { name: "Accept" }).click();
  await expect(editor.card("bye")).toBeAttached();
  await expect.poll(() => editor.stored()).toMatch(/# Kept short.\n.*Kindly ask which tea they fancy[^]*id: bye/);

  await page.keyboard.press("Control+z");
  await expect.poll(() => editor.stored()).toBe(theirs);
  expect(JSON.stringify(model.requests)).not.toContain(SECRET);
});

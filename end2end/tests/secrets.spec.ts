import { expect, test } from "../support/index.ts";
import { button, smallFlow } from "../support/screens.ts";

const SECRET = "opensesame42";

test("F5: every export warns of a literal token, without repeating it", async ({ edit, page }) => {
  const logged: string[] = [];
  page.on("console", (message) => logged.push(message.text()));
  const flow = { ...JSON.parse(smallFlow().text), environment_variables: { CRM_TOKEN: SECRET } };
  await edit({ name: "desk.json", text: JSON.stringify(flow, null, 2) });

  await button(page, "Export").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  const warning = dialog.locator(".callout.warning");
  await expect(warning).toContainText(/looks like a secret, in CRM_TOKEN/);
  await dialog.locator("[data-format=react-flow]").click();
  await expect(warning).toContainText(/React Flow/);
  await expect(warning).toContainText(/looks like a secret, in CRM_TOKEN/);
  await expect(warning).not.toContainText(SECRET);
  expect(logged.join("\n")).not.toContain(SECRET);
});

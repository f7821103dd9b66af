import { audit } from "../support/audit.ts";
import { expect } from "../support/index.ts";
import { testWithModel as test } from "../support/model.ts";

test("the Model page shows the model, tests it, and says how to set one up", async ({ page, model, server }) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Model" }).click();
  const connection = page.getByRole("region", { name: "Connection" });
  await expect(connection.getByRole("definition")).toHaveText([
    "mock/small",
    "OpenAI-style server",
    model.name.split("@")[1]!,
    /Not set.*MOCK_API_KEY/,
  ]);

  let release = () => {};
  model.replies.push({ say: "Hello <b>there</b>", until: new Promise<void>((resolve) => (release = resolve)) }, { status: 404 });
  const [tester, result] = [connection.getByRole("button", { name: "Test connection" }), connection.getByRole("status")];
  await tester.click();
  await expect(result).toHaveText("Waiting for the model…");
  release();
  await expect(result).toHaveText(/It answered in \d+ ms: “Hello <b>there<\/b>”/);
  await audit(page, "a model that answers");
  await tester.press("Enter");
  await expect(result).toContainText("There is no mock/small at");
  expect(model.requests).toHaveLength(2);

  await server.kill();
  server.model = "";
  await server.start();
  await page.reload();
  await expect(page.getByRole("heading", { name: "No model is set up" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Set one up" })).toContainText("turnwise --llm ollama/llama3.2");
  await expect(tester).toHaveCount(0);
});

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { audit } from "../support/audit.ts";
import { MARKUP, button } from "../support/screens.ts";
import { expect, test } from "../support/team.ts";

const TEMPLATE = readFileSync(new URL("../../assets/templates/returns.chat-flow.json", import.meta.url), "utf8");

test("an admin sees what a deploy would change, deploys, and is told when it fails", async ({ page, server, upload }) => {
  // Just enough of Turing for the page. The Rust tests have the one with its quirks.
  let [flows, isBlocked] = [[] as Record<string, string>[], false];
  const turing = createServer(async ({ method, url = "" }, reply) => {
    const body = JSON.parse((await text(reply.req)) || "null");
    if (method === "PUT" && isBlocked) return reply.writeHead(422).end(MARKUP);
    if (url.endsWith("/import-bundle")) flows = [{ ...body[0].chatFlow, id: "f1" }];
    if (method === "PUT") flows = [{ ...body, triggerLanguage: flows[0]!.triggerLanguage }];
    const slots = JSON.parse(TEMPLATE).slots;
    reply.end(JSON.stringify(url.endsWith("/csrf") ? { token: "t" } : url.endsWith("/slot") ? slots : method === "PUT" ? flows[0] : flows));
  });
  await once(turing.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${(turing.address() as AddressInfo).port}`;
  await server.kill();
  server.flags = ["--turing-url", address, "--turing-agent", "shop", "--turing-token", "hush"];
  await server.start();

  const id = await upload({ name: "returns.chat-flow.json", text: TEMPLATE });
  await page.goto(`/flows/${id}/published`);
  const [section, dialog] = [page.getByRole("region", { name: "Deploy to Turing" }), page.getByRole("dialog")];
  const [status, row] = [dialog.getByRole("status"), dialog.getByRole("listitem")];
  await expect(section).toContainText(`The agent shop at ${address}`);
  await button(section, "Deploy version 1…").click();
  await expect(row).toHaveText("Returns and exchangesTo create");
  expect(flows).toEqual([]);
  await button(dialog, "Deploy").click();
  await expect(status).toHaveText("It is deployed.");
  await button(dialog, "Done").click();

  const graph = JSON.parse(flows[0]!.definitionJson!);
  graph.nodes.find((node: { type: string }) => node.type === "aiQuestion").data.aiInstruction += " Be brusque.";
  flows = [{ ...flows[0], definitionJson: JSON.stringify(graph), triggerLanguage: "PT" }];
  isBlocked = true;
  await button(section, "Deploy version 1…").click();
  await expect(row.locator("del")).toContainText("Be brusque.");
  await expect(dialog).toContainText("Turing never updates triggerLanguage");
  await audit(page, "a deploy's dry run");
  await button(dialog, "Deploy").click();
  await expect(row).toContainText("Not updated");
  await expect(dialog).toContainText("blocking evaluation");
  await expect(dialog).toContainText(MARKUP);

  isBlocked = false;
  await button(dialog, "Check again").click();
  await button(dialog, "Deploy").click();
  await expect(row).toContainText("Updated");
  expect(flows[0]!.definitionJson).not.toContain("brusque");
  await button(dialog, "Done").click();
  await button(section, "Deploy version 1…").click();
  await expect(status).toHaveText("The live agent has this version already.");
  await expect(button(dialog, "Deploy")).toHaveCount(0);

  await page.goto(`/activity?flow=${id}`);
  await expect(page.getByText(/deployed version 1 of/)).toHaveCount(2);
  await expect(page.getByText(/began to deploy version 1 of/)).toHaveCount(1);
  turing.close();
});

import { once } from "node:events";
import WebSocket from "ws";
import { threePeopleReview } from "../support/review.ts";
import { smallFlow } from "../support/screens.ts";
import { type Editor, expect, test as base } from "../support/team.ts";
import { Cluster } from "./cluster.ts";

const test = base.extend<{ cluster: Cluster }>({
  cluster: async ({}, use) => {
    const cluster = new Cluster();
    try {
      await cluster.start();
      await use(cluster);
    } finally {
      await cluster.dispose();
    }
  },
  server: ({ cluster }, use) => use(cluster),
});

test.use({ viewport: { width: 1280, height: 720 } });
test.setTimeout(240_000);

const WORDING = "Ask how you can help.";
const listening = (editor: Editor) => expect(editor.page.locator(".company[data-live]")).toBeAttached();

test("three people take a change through review, with requests going to each server in turn", async ({ page, upload, visitor, cluster }) => {
  await threePeopleReview({ page, upload, visitor });
  for (const count of cluster.offered()) expect(count).toBeGreaterThan(50);
});

test("they finish although a server is killed midway", async ({ page, upload, visitor, cluster }) => {
  // The reviewer is about to comment, and the author's open page has yet to hear the verdict.
  const atScreen = async (_: unknown, screen: string) => (screen === "3 review" ? cluster.members[0].kill() : undefined);
  await threePeopleReview({ page, upload, visitor }, atScreen);
  await expect(fetch(`http://${cluster.addresses[0]}/healthz`)).rejects.toThrow();
});

test("two people type through the death of a server, and every letter is there once", async ({ edit, join, cluster }) => {
  const mine = await edit(smallFlow(), "node=greet");
  const theirs = await (await join("Editor Two", "editor")).open(mine.id, "node=ask");
  const typists = [mine, theirs];
  await Promise.all(typists.map(listening));
  const words = " One two three four five six seven eight nine ten eleven twelve.";
  const typing = typists.map(async (editor) => {
    await editor.field("instruction").fill(WORDING);
    await editor.page.keyboard.type(words, { delay: 50 });
  });
  await expect(theirs.card("greet")).toContainText("One");
  await mine.page.waitForRequest((request) => request.method() === "POST");
  await cluster.members[1].kill();
  await Promise.all(typing);

  await Promise.all(typists.map((editor) => editor.saved()));
  const stored = await mine.stored();
  expect(JSON.parse(stored).nodes.slice(0, 2).map((node: { instruction: string }) => node.instruction)).toEqual([WORDING + words, WORDING + words]);
  for (const editor of typists) {
    await listening(editor);
    await expect.poll(() => editor.exported()).toBe(stored);
    await expect(editor.page.locator(".company .avatar")).toHaveCount(1);
  }
});

test("an edit made through one server is pushed whole to a socket on the other", async ({ upload, context, cluster }) => {
  const id = await upload(smallFlow());
  const { secret } = await (await context.request.post("/api/account/tokens", { data: { name: "Script" } })).json();
  const headers = { authorization: `Bearer ${secret}` };
  const medians = [];
  for (const [server, address] of cluster.addresses.entries()) {
    const socket = new WebSocket(`ws://${address}/api/flows/${id}/live?events=true`, { headers });
    await once(socket, "message");
    const times = [];
    for (let turn = 0; turn < 100; turn++) {
      const batch = { id: `${server}-${turn}`, edits: [] };
      const pushed = new Promise<number>((heard) => socket.on("message", (text) => JSON.parse(String(text)).commit?.id === batch.id && heard(performance.now())));
      const sent = performance.now();
      const reply = await fetch(`http://${cluster.addresses[0]}/api/flows/${id}/edits`, { method: "POST", headers, body: JSON.stringify(batch) });
      expect(reply.status, await reply.text()).toBe(200);
      times.push((await pushed) - sent);
      socket.removeAllListeners("message");
    }
    socket.close();
    medians.push(times.sort((a, b) => a - b)[50].toFixed(1));
  }
  console.log(`From sending an edit to its push, at the median: ${medians[0]} ms on the same server, ${medians[1]} ms on the other`);
});

// Times how long an edit takes to reach everyone else on a busy flow.
import { expect, test } from "../end2end/support/index.ts";
import type { Server } from "../end2end/support/server.ts";
import { type Subject, generated } from "./flows/subjects.ts";
import { Client } from "./support/client.ts";
import { type Delays, SECONDS, gather, recruit } from "./support/crowd.ts";
import { report } from "./support/figures.ts";
import { percentiles } from "./support/statistics.ts";

const [PEOPLE, NODES] = [50, 1000];
const TITLE = `Editing together: ${PEOPLE} people type into ${NODES} nodes for ${SECONDS} s`;

async function bring(server: Server, id: string, flow: Subject): Promise<() => Promise<Delays>> {
  return gather(id, flow, await recruit(await Client.signedIn(server.newSignInLink()), PEOPLE));
}

test("an edit reaches the others", async ({ server, upload }) => {
  const flow = generated(NODES);
  const type = await bring(server, await upload(flow), flow);
  await report(TITLE, [{ Wait: "From sent to received", ...percentiles((await type()).received) }]);
});

test("a page keeps painting while they all type", async ({ server, edit, page }) => {
  const flow = generated(NODES);
  const editor = await edit(flow, `node=${flow.node}`);
  const type = await bring(server, editor.id, flow);
  const watch = (ms: number): Promise<number[]> =>
    new Promise((done) => {
      const times: number[] = [];
      const frame = (now: number): unknown =>
        times.push(now) && now - times[0] < ms ? requestAnimationFrame(frame) : done(times.slice(1).map((time, i) => time - times[i]));
      requestAnimationFrame(frame);
    });
  const [frames] = await Promise.all([page.evaluate(watch, SECONDS * 1000), type()]);
  await expect(editor.field(flow.format.field)).toHaveValue(JSON.parse(await editor.stored()).graph.nodes[2].data[flow.format.field]);
  await report(TITLE, [{ Wait: "Between a page's frames", ...percentiles(frames) }]);
});

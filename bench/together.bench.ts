// Times how long an edit takes to reach everyone else on a busy flow. It judges nothing: see docs/performance.md.
import { expect, test } from "../end2end/support/team.ts";
import { type Delays, SECONDS, SEED, gather, percentiles, recruit } from "./crowd.ts";
import { generated } from "./flows.ts";

const { PEOPLE = "50", NODES = "1000" } = process.env;

const flow = generated(Number(NODES), Number(SEED));

async function bring(origin: string, id: string, invite: (role: "editor") => Promise<string>): Promise<() => Promise<Delays>> {
  return gather(`${origin}/api/flows/${id}`, flow, await recruit(origin, Number(PEOPLE), invite));
}

test("an edit reaches the others", async ({ server, upload, invite }) => {
  const type = await bring(server.origin, await upload(flow), invite);
  const { acknowledged, received } = await type();
  console.log(`${PEOPLE} people made ${acknowledged.length} edits to ${NODES} nodes in ${SECONDS} s`);
  console.table({ "sent to received": percentiles(received) });
});

test("a page keeps painting while they all type", async ({ server, edit, invite, page }) => {
  const editor = await edit(flow, `node=${flow.node}`);
  const type = await bring(server.origin, editor.id, invite);
  const watch = (ms: number): Promise<number[]> =>
    new Promise((done) => {
      const times: number[] = [];
      const frame = (now: number): unknown =>
        times.push(now) && now - times[0] < ms ? requestAnimationFrame(frame) : done(times.slice(1).map((time, i) => time - times[i]));
      requestAnimationFrame(frame);
    });
  const [frames] = await Promise.all([page.evaluate(watch, Number(SECONDS) * 1000), type()]);
  await expect(editor.field(flow.field)).toHaveValue(JSON.parse(await editor.stored()).graph.nodes[2].data[flow.field]);
  console.table({ "between frames": percentiles(frames) });
});

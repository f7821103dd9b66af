// The same mouse events on our canvas and on React Flow's, in one browser.
import { join } from "node:path";
import { test } from "../end2end/support/index.ts";
import { type Box, EVENTS, GESTURES, SCENES, perform, viewOf } from "./features/gestures.ts";
import { generated } from "./flows/subjects.ts";
import { Meter, type Page } from "./support/browser.ts";
import { type Row, report } from "./support/figures.ts";
import { RUNS, provided, sizes } from "./support/settings.ts";
import { type Canvas, open, reactFlow, turnwise } from "./support/stages.ts";
import { geometricMean, median } from "./support/statistics.ts";

const ACTS = ["Open", ...GESTURES.map(({ name }) => name)];

/** Milliseconds of the processor for each of `ACTS`: for the whole of opening, and for each event of a gesture. */
async function visit(meter: Meter, page: Page, canvas: Canvas, view: string, box: Box, picture: string): Promise<number[]> {
  const address = await canvas.address(view);
  await meter.untilIdle();
  const costs = [(await meter.time(() => open(page, address))).processor];
  for (const gesture of GESTURES) {
    await meter.untilIdle();
    const { processor } = await perform(gesture, { page, box, position: () => canvas.position(page) }, (work) => meter.time(work));
    costs.push(processor / EVENTS);
  }
  await page.screenshot({ path: join(provided("RESULTS"), `${picture}, ${canvas.name}.png`) });
  await page.context().close();
  return costs;
}

for (const nodes of sizes([100, 1000], [100, 1000, 5000])) {
  test(`${nodes} nodes`, async ({ browser, context, page, server, upload, edit, viewport }) => {
    const flow = generated(nodes);
    const box = (await (await edit(flow)).canvas.boundingBox())!;
    await page.close();
    const [meter, peer] = [await Meter.on(browser), await reactFlow(flow, box)];
    const canvases = [turnwise(server.origin, () => upload(flow), flow), ...peer.modes];
    // Each visit has a browser profile of its own, with nothing in its caches.
    const storageState = { cookies: await context.cookies(), origins: [] };
    const coldPage = async (): Promise<Page> => (await browser.newContext({ viewport, storageState })).newPage();

    const [rows, ratios]: [Row[], number[]] = [[], []];
    for (const [scene, zoom] of Object.entries(SCENES)) {
      const runs: number[][][] = canvases.map(() => []);
      for (let run = 0; run < RUNS; run++) {
        for (const [index, canvas] of canvases.entries()) {
          runs[index].push(await visit(meter, await coldPage(), canvas, viewOf(zoom(box, nodes), box, nodes), box, `${nodes} ${scene}`));
        }
      }
      const medians = runs.map((ofCanvas) => ACTS.map((_, act) => median(ofCanvas.map((costs) => costs[act]))));
      const row = (figures: number[], more: Row = {}): Row => ({ Nodes: nodes, Scene: scene, ...more, ...Object.fromEntries(ACTS.map((act, at) => [act, figures[at]])) });
      const [ours, ...theirs] = medians;
      ratios.push(...ours.map((cost, act) => Math.min(...theirs.map((costs) => costs[act])) / cost));
      rows.push(row(ratios.slice(-ACTS.length)));
      await report("Canvas: milliseconds of the processor", medians.map((costs, index) => row(costs, { Canvas: canvases[index].name })));
    }
    peer.stop();
    rows[0]["Geometric mean of both scenes"] = geometricMean(ratios);
    await report("Canvas: the better of React Flow's modes over ours", rows);
  });
}

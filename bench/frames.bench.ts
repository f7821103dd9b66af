// How many frames a second the canvas paints during each gesture on a very large flow.
import { test } from "../end2end/support/index.ts";
import { GESTURES, SCENES, perform, viewOf } from "./features/gestures.ts";
import { generated } from "./flows/subjects.ts";
import { Meter, type Page } from "./support/browser.ts";
import { report } from "./support/figures.ts";
import { sizes } from "./support/settings.ts";
import { open, turnwise } from "./support/stages.ts";
import { percentiles, sum } from "./support/statistics.ts";

/** The milliseconds between the frames from the first input of `work` to its last. */
async function gapsDuring(page: Page, work: () => Promise<void>): Promise<number[]> {
  const watch = await page.evaluateHandle(() => {
    const seen = { frames: [] as number[], inputs: [] as number[], isOver: false };
    const frame = (now: number): unknown => seen.isOver || (seen.frames.push(now) && requestAnimationFrame(frame));
    requestAnimationFrame(frame);
    for (const input of ["pointermove", "wheel"]) addEventListener(input, () => seen.inputs.push(seen.frames.length), true);
    return seen;
  });
  await work();
  const { frames, inputs } = await watch.evaluate((seen) => Object.assign(seen, { isOver: true }));
  const during = frames.slice(inputs[0], inputs.at(-1)! + 1);
  return during.slice(1).map((time, index) => time - during[index]);
}

for (const nodes of sizes([20_000], [5000, 20_000, 50_000])) {
  test(`${nodes} nodes`, async ({ browser, page, server, upload, edit }) => {
    const flow = generated(nodes);
    const box = (await (await edit(generated(10))).canvas.boundingBox())!;
    const [meter, canvas] = [await Meter.on(browser), turnwise(server.origin, () => upload(flow), flow)];
    for (const [scene, zoom] of Object.entries(SCENES)) {
      await open(page, await canvas.address(viewOf(zoom(box, nodes), box, nodes)));
      for (const gesture of GESTURES) {
        await meter.untilIdle();
        const gaps = await perform(gesture, { page, box, position: () => canvas.position(page) }, (work) => gapsDuring(page, work));
        const rate = (1000 * gaps.length) / sum(gaps);
        await report("Frames", [{ Nodes: nodes, Scene: scene, Gesture: gesture.name, "Frames a second": rate, ...percentiles(gaps) }]);
      }
    }
  });
}

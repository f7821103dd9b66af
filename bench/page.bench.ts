// Times each action in the editor, with the longest task that it gives the page's thread.
import { test } from "../end2end/support/index.ts";
import { ACTIONS } from "./features/actions.ts";
import { TURING } from "./flows/formats.ts";
import { TYPICAL } from "./flows/shapes.ts";
import { REAL, families, family } from "./flows/subjects.ts";
import { Meter } from "./support/browser.ts";
import { climb } from "./support/figures.ts";
import { IS_FULL, isWanted, sizes } from "./support/settings.ts";

const SIZES = sizes([5000], [5000, 10_000]);

for (const kind of IS_FULL ? families(SIZES) : [REAL, family(TYPICAL, TURING, SIZES)]) {
  test(kind.name, async ({ browser, page, edit }) => {
    const meter = await Meter.on(browser);
    await climb("Page", kind, async (flow, record) => {
      for (const { name, prepare, act, check } of ACTIONS.filter(({ name, on }) => isWanted(name) && (on?.(flow) ?? true))) {
        await record(name, async () => {
          const editor = await edit(flow, `node=${flow.node}`);
          const desk = { editor, page, flow };
          await prepare?.(desk);
          await meter.untilIdle();
          const cost = await meter.trace(() => act(desk).then(() => editor.painted()));
          await check?.(await editor.exported(), desk);
          return cost;
        });
      }
    });
  });
}

// Times the editor in Chromium and prints the figures. It judges nothing: see docs/performance.md.
import { setTimeout as sleep } from "node:timers/promises";
import { type Editor, expect, middleOf, test } from "../end2end/support/index.ts";
import { generated, real } from "./flows.ts";

type Page = Editor["page"];

const median = (times: number[]): number => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1] * 10) / 10;

/** The page's own work for one input event: its listeners, then the frame that shows the result. */
async function cost(page: Page, type: string, act: () => Promise<void>): Promise<number> {
  const timing = await page.evaluateHandle((type) => {
    const afterThisTask = (): Promise<number> =>
      new Promise((done) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(performance.now());
        port2.postMessage(null);
      });
    const spent = new Promise<number>((done) => {
      const heard = async (): Promise<void> => {
        const [start, handled] = [performance.now(), afterThisTask()];
        await new Promise(requestAnimationFrame);
        const frame = performance.now();
        const end = await afterThisTask();
        // The wait for the screen's next refresh is not work.
        done(end - start - Math.max(0, frame - (await handled)));
      };
      addEventListener(type, heard, { once: true, capture: true });
    });
    return { spent };
  }, type);
  await act();
  return timing.evaluate(({ spent }) => spent);
}

/** From a click until `attribute` of `selector` changes and is painted, and the longest gap between frames meanwhile. */
async function untilChanged(page: Page, selector: string, attribute: string, act: () => Promise<void>): Promise<number[]> {
  const timing = await page.evaluateHandle(
    ([selector, attribute]) => {
      const read = (): string | null | undefined => document.querySelector(selector)?.getAttribute(attribute);
      const before = read();
      const spent = new Promise<number[]>((done) => {
        const heard = async (): Promise<void> => {
          const start = performance.now();
          let [last, longest] = [start, 0];
          for (let framesAfter = 0; framesAfter < 2; framesAfter += Number(read() !== before)) {
            await new Promise(requestAnimationFrame);
            [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
          }
          done([last - start, longest].map(Math.round));
        };
        addEventListener("click", heard, { once: true, capture: true });
      });
      return { spent };
    },
    [selector, attribute],
  );
  await act();
  return timing.evaluate(({ spent }) => spent);
}

for (const subject of [...real, generated(5000, Number(process.env.SEED ?? 1))]) {
  test(subject.name, async ({ edit, page }) => {
    const editor = await edit(subject, `node=${subject.node}`);
    await sleep(2000);

    await editor.field(subject.field).focus();
    const keystrokes: number[] = [];
    for (const key of "Keep this short and friendly please ") {
      keystrokes.push(await cost(page, "keydown", () => page.keyboard.type(key)));
      await sleep(60);
    }
    expect(await editor.exported()).toContain("Keep this short and friendly please ");

    const releases: number[] = [];
    for (const step of [40, -40, 40, -40, 40]) {
      const { x, y } = await middleOf(editor.header(subject.node));
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + step, y + step, { steps: 4 });
      releases.push(await cost(page, "pointerup", () => page.mouse.up()));
      await editor.saved();
    }

    await page.keyboard.press("ControlOrMeta+f");
    const [find, summary] = [page.getByRole("searchbox", { name: "Find" }), page.locator(".search-panel").getByRole("status")];
    const searches: number[] = [];
    for (const word of ["the", "address", "day", "offer", "which"]) {
      const before = await summary.textContent();
      searches.push(await cost(page, "input", () => find.fill(word)));
      expect(await summary.textContent()).not.toBe(before);
    }

    const [tidy, longestFrame] = await untilChanged(page, "[data-canvas]", "data-view", () =>
      page.getByRole("button", { name: "Tidy" }).click(),
    );
    console.table({
      "keystroke, median": median(keystrokes),
      "keystroke, worst": Math.round(Math.max(...keystrokes)),
      "releasing a drag, median": median(releases),
      "search, median": median(searches),
      "search, worst": Math.round(Math.max(...searches)),
      Tidy: tidy,
      "Tidy, longest frame": longestFrame,
    });
  });
}

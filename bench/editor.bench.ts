// Times the editor in Chromium and prints the figures. It judges nothing: see docs/performance.md.
import { setTimeout as sleep } from "node:timers/promises";
import { type Editor, expect, middleOf, test } from "../end2end/support/index.ts";
import { generated, real } from "./flows.ts";

type Page = Editor["page"];

const median = (times: number[]): number => Math.round(times.toSorted((a, b) => a - b)[times.length >> 1] * 10) / 10;

/** Gives the processor time that the page's thread spends on an action and on the two frames after it. */
async function stopwatch(editor: Editor): Promise<(act: () => Promise<void>) => Promise<number>> {
  const devtools = await editor.page.context().newCDPSession(editor.page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")!.value * 1000;
  };
  return async (act) => {
    const before = await spent();
    await act();
    await editor.painted();
    return (await spent()) - before;
  };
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
    const cost = await stopwatch(editor);
    await sleep(2000);

    await editor.field(subject.field).focus();
    const keystrokes: number[] = [];
    for (const key of "Keep this short and friendly please ") {
      keystrokes.push(await cost(() => page.keyboard.type(key)));
      await sleep(60);
    }
    expect(await editor.exported()).toContain("Keep this short and friendly please ");

    const releases: number[] = [];
    for (const step of [40, -40, 40, -40, 40]) {
      const { x, y } = await middleOf(editor.header(subject.node));
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + step, y + step, { steps: 4 });
      releases.push(await cost(() => page.mouse.up()));
      await editor.saved();
    }

    await page.keyboard.press("ControlOrMeta+f");
    const [find, summary] = [page.getByRole("searchbox", { name: "Find" }), page.locator(".search-panel").getByRole("status")];
    const searches: number[] = [];
    for (const word of ["the", "address", "day", "offer", "which"]) {
      const before = await summary.textContent();
      await find.selectText();
      searches.push(await cost(() => page.keyboard.insertText(word)));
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

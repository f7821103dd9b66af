// What Chromium's processes cost.
import { setTimeout as sleep } from "node:timers/promises";
import type { Editor } from "../../end2end/support/index.ts";
import type { Cost } from "./figures.ts";
import { forgetPeak, megabytes } from "./processes.ts";
import { sum } from "./statistics.ts";

export type Page = Editor["page"];
export type Browser = NonNullable<ReturnType<ReturnType<Page["context"]>["browser"]>>;
type Session = Awaited<ReturnType<Browser["newBrowserCDPSession"]>>;

/** Times are in microseconds: `tdur` is the thread's processor time. */
interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  tdur?: number;
  args: { name?: string };
}

/** Longer than the editor waits before it saves or checks an edit. */
const QUIET_MS = 400;
/** Of a processor. A caret that blinks takes less. */
const IDLE_SHARE = 0.08;

export const nextFrame = (page: Page): Promise<number> => page.evaluate(() => new Promise(requestAnimationFrame));

export class Meter {
  private constructor(
    private readonly browser: Browser,
    private readonly session: Session,
  ) {}

  static async on(browser: Browser): Promise<Meter> {
    return new Meter(browser, await browser.newBrowserCDPSession());
  }

  /** Milliseconds by the clock, and of the processor over all of the browser's processes. */
  async time(work: () => Promise<unknown>): Promise<{ clock: number; processor: number }> {
    const before = new Map((await this.processes()).map(({ id, cpuTime }) => [id, cpuTime]));
    const began = performance.now();
    await work();
    const clock = performance.now() - began;
    return { clock, processor: 1000 * sum((await this.processes()).map(({ id, cpuTime }) => cpuTime - (before.get(id) ?? 0))) };
  }

  async untilIdle(): Promise<void> {
    while ((await this.time(() => sleep(QUIET_MS))).processor > IDLE_SHARE * QUIET_MS);
  }

  /** The clock stops when `work` is done. The rest goes on until the browser is idle, and counts the page and its worker. */
  async trace(work: () => Promise<unknown>): Promise<Cost> {
    (await this.renderers()).forEach(forgetPeak);
    await this.browser.startTracing(undefined, { categories: ["disabled-by-default-devtools.timeline"] });
    let [clock, events]: [number, TraceEvent[]] = [0, []];
    try {
      ({ clock } = await this.time(work));
      await this.untilIdle();
    } finally {
      events = JSON.parse(String(await this.browser.stopTracing())).traceEvents;
    }
    const tasksOf = (thread: string): number[] => {
      const ids = new Set(events.filter(({ name, args }) => name === "thread_name" && args.name === thread).map(({ tid }) => tid));
      return events.filter(({ name, tid }) => name === "RunTask" && ids.has(tid)).map(({ tdur = 0 }) => tdur / 1000);
    };
    const [page, worker] = [tasksOf("CrRendererMain"), tasksOf("DedicatedWorker thread")];
    const peaks = (await this.renderers()).map((pid) => megabytes(pid, "VmHWM"));
    return { clock, processor: sum(page) + sum(worker), megabytes: Math.max(...peaks), longestTask: page.reduce((a, b) => Math.max(a, b)) };
  }

  private async renderers(): Promise<number[]> {
    return (await this.processes()).filter(({ type }) => type === "renderer").map(({ id }) => id);
  }

  private async processes(): Promise<{ type: string; id: number; cpuTime: number }[]> {
    return (await this.session.send("SystemInfo.getProcessInfo")).processInfo;
  }
}

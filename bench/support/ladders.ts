// Turns samples into tables, with the worst rows first.
import type { Cost, Row, Sample, Table } from "./figures.ts";
import { median } from "./statistics.ts";

/** Between our sizes n log n has an exponent of about 1.12, and caches add a little. */
const STEEP = 1.3;
/** Less processor time than this, in milliseconds, is too little to show a growth. */
const NOISE = 100;
/** Linux counts a process's time in ticks of this many milliseconds. */
const TICK = 10;
const LONG_TASK = 100;

/** One feature on one kind of flow, at each size. */
interface Ladder {
  feature: string;
  flow: string;
  rungs: (Cost & { nodes: number })[];
  /** The `k` of "processor time grows as n to the k", between the two largest sizes. */
  growth?: number;
  note: string;
  hasFailed: boolean;
}

function grouped<T>(items: T[], key: (item: T) => string | number): T[][] {
  const groups = new Map<string | number, T[]>();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return [...groups.values()];
}

function ladder(samples: Sample[]): Ladder {
  const measured = samples.flatMap((sample) => ("cost" in sample ? { nodes: sample.nodes, ...sample.cost } : []));
  const rungs = grouped(measured, ({ nodes }) => nodes).map((runs) => ({
    nodes: runs[0].nodes,
    clock: median(runs.map(({ clock }) => clock)),
    processor: median(runs.map(({ processor }) => processor)),
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
    longestTask: runs[0].longestTask && Math.max(...runs.map(({ longestTask }) => longestTask!)),
  }));
  const [small, large] = rungs.slice(-2);
  const growth = large?.processor >= NOISE ? Math.log(large.processor / Math.max(small.processor, TICK)) / Math.log(large.nodes / small.nodes) : undefined;
  const notes = samples.flatMap((it) => ("failure" in it ? `FAILED at ${it.nodes}: ${it.failure}` : "refusal" in it ? `Past a limit at ${it.nodes}` : []));
  return { ...samples[0], rungs, growth, note: notes[0] ?? "", hasFailed: samples.some((sample) => "failure" in sample) };
}

const longestTask = ({ rungs }: Ladder): number => Math.max(0, ...rungs.map((rung) => rung.longestTask ?? 0));
const badness = (it: Ladder): number => longestTask(it) || (it.rungs.at(-1)?.processor ?? 0);
const worstFirst = (a: Ladder, b: Ladder): number => Number(b.hasFailed) - Number(a.hasFailed) || badness(b) - badness(a);

function row({ feature, flow, rungs, growth, note }: Ladder): Row {
  const whole = (figure: number): string => Math.round(figure).toLocaleString("en");
  const times = rungs.map(({ nodes, clock, processor }) => [`${whole(nodes)} nodes, ms (processor)`, `${whole(clock)} (${whole(processor)})`]);
  const tasks = rungs.flatMap(({ nodes, longestTask }) => (longestTask ? [[`Longest task at ${whole(nodes)}, ms`, longestTask]] : []));
  const rest = { "Peak MB": rungs.at(-1)?.megabytes ?? "", Growth: growth?.toFixed(2) ?? "", Note: note };
  return { Feature: feature, Flow: flow, ...Object.fromEntries([...times, ...tasks]), ...rest };
}

/** For each part, the tables that sum it up and the one with every row. */
export function tablesOf(samples: Sample[]): { summary: Table[]; details: Table[] } {
  const [summary, details]: Table[][] = [[], []];
  for (const ofPart of grouped(samples, ({ part }) => part)) {
    const table = (title: string, ladders: Ladder[]): Table => ({ title: `${ofPart[0].part}: ${title}`, rows: ladders.map(row) });
    const all = grouped(ofPart, ({ feature, flow }) => `${feature} ${flow}`).map(ladder).sort(worstFirst);
    const isReal = ({ flow }: Ladder): boolean => flow.endsWith(".json");
    summary.push(
      table("failed", all.filter(({ hasFailed }) => hasFailed)),
      table(`growing faster than n to the ${STEEP}`, all.filter(({ growth }) => growth! > STEEP)),
      table(`blocking the page for over ${LONG_TASK} ms`, all.filter((it) => longestTask(it) > LONG_TASK)),
      table("each feature on its worst flow", grouped(all.filter((it) => !isReal(it)), ({ feature }) => feature).map(([worst]) => worst)),
      table("the real flow", all.filter(isReal)),
    );
    details.push(table("every generated flow", all.filter((it) => !isReal(it))));
  }
  return { summary, details };
}

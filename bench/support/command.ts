// Runs a program and measures it.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Cost } from "./figures.ts";
import { ROW_SECONDS } from "./settings.ts";
import { median } from "./statistics.ts";

export interface Ran {
  cost: Cost;
  status: number | null;
  stdout: string;
  stderr: string;
}

// Bash gives times to the millisecond, and GNU time the peak memory.
const MEASURED = `ulimit -t ${ROW_SECONDS}; TIMEFORMAT='%3R %3U %3S'; time command time -q -f %M -o .memory "$@" >.stdout 2>.stderr`;
const KILLED = 128 + 9;

/** A folder to run commands in. It starts empty. */
export class Folder {
  constructor(private readonly path: string) {
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path, { recursive: true });
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  read(name: string): string {
    return readFileSync(join(this.path, name), "utf8");
  }

  /** The texts of the files in an inner folder, which is then removed. */
  take(inner: string): string[] {
    const texts = readdirSync(join(this.path, inner)).map((name) => this.read(join(inner, name)));
    rmSync(join(this.path, inner), { recursive: true });
    return texts;
  }

  run(words: string[], input = ""): Ran {
    const { status, stderr } = spawnSync("bash", ["-c", MEASURED, "-", ...words], { cwd: this.path, input, encoding: "utf8" });
    if (status === KILLED) throw new Error(`killed: out of memory, or over ${ROW_SECONDS} s of processor time`);
    const [clock, user, system] = stderr.replaceAll(",", ".").split(" ").map((seconds) => 1000 * Number(seconds));
    const cost = { clock, processor: user + system, megabytes: Number(this.read(".memory")) / 1024 };
    return { cost, status, stdout: this.read(".stdout"), stderr: this.read(".stderr") };
  }
}

export function mustExit({ status, stdout, stderr }: Ran, expected: number): void {
  if (status !== expected) throw new Error(`it exited with ${status}: ${stderr.slice(-200)} ${stdout.slice(-200)}`);
}

/** The median of five runs, after one that warms the caches. */
export function steadyCost(run: () => Cost): Cost {
  const costs = Array.from({ length: 6 }, run).slice(1);
  const middle = (name: "clock" | "processor" | "megabytes"): number => median(costs.map((cost) => cost[name]));
  return { clock: middle("clock"), processor: middle("processor"), megabytes: middle("megabytes") };
}

// What Linux knows of a running process.
import { readFileSync, writeFileSync } from "node:fs";

/** `VmRSS` is what is resident, `RssAnon` the part of that which is not from files, and `VmHWM` its peak. */
export function megabytes(pid: number, name: "VmRSS" | "RssAnon" | "VmHWM"): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(`${name}:\\s+(\\d+)`)![1]) / 1024;
}

export const forgetPeak = (pid: number): void => writeFileSync(`/proc/${pid}/clear_refs`, "5");

/** All that it has had, in milliseconds. */
export function processorTime(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
}

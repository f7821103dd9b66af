// What `bench/run` and the environment ask for. bench/README.md describes each.
const { env } = process;

export const SEED = Number(env.SEED ?? 1);
export const IS_FULL = !!env.FULL;
export const RUNS = Number(env.RUNS ?? 1);
/** A row that takes longer has failed. */
export const ROW_SECONDS = Number(env.ROW_SECONDS ?? 60);

export const sizes = (quick: number[], full: number[]): number[] => env.SIZES?.split(",").map(Number) ?? (IS_FULL ? full : quick);

export const isWanted = (feature: string): boolean => new RegExp(env.FEATURES ?? "").test(feature);

/** A path that `bench/run` provides. */
export function provided(name: "RESULTS" | "SUPERDIALOG"): string {
  const path = env[name];
  if (!path) throw new Error(`${name} is not set: start this through bench/run`);
  return path;
}

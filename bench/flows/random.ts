/** Gives a whole number below a limit. */
export type Below = (limit: number) => number;

/** The seed is a whole number from 1. */
export function seeded(seed: number): Below {
  let state = seed;
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

const WORDS = "ask the visitor which parcel they mean then offer a new day and read the address back".split(" ");

/** About as long as a real prompt. */
export const wording = (below: Below): string => Array.from({ length: 15 + below(30) }, () => WORDS[below(WORDS.length)]).join(" ");

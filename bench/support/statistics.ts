/** The figure that `share` of them do not exceed. */
const percentile = (figures: number[], share: number): number => figures.toSorted((a, b) => a - b)[Math.floor((figures.length - 1) * share)];

export const median = (figures: number[]): number => percentile(figures, 0.5);

export const sum = (figures: number[]): number => figures.reduce((a, b) => a + b, 0);

export const geometricMean = (figures: number[]): number => Math.exp(sum(figures.map(Math.log)) / figures.length);

export function percentiles(times: number[]): Record<string, number> {
  const at = (share: number): number => percentile(times, share);
  return { "p50, ms": at(0.5), "p95, ms": at(0.95), "p99, ms": at(0.99), "Most, ms": at(1) };
}

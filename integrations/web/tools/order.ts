// Gzip finds repeats only among the last 32 kB, so functions that are alike should be near each other.

const RUN_BYTES = 6;
/** A run that more functions have than this is always near, whatever the order. */
const MOST_SHARERS = 40;
const WINDOW_BYTES = 24_000;

/** The places of the functions, each next one being that which has most in common with those just before. */
export function orderBySimilarity(bodies: readonly Uint8Array[]): number[] {
  const sharers = new Map<number, { functions: number[]; inWindow: number }>();
  const runs = bodies.map((body, index) => {
    const bytes = Buffer.from(body);
    const own = new Set(Array.from(bytes.subarray(RUN_BYTES - 1), (_, at) => bytes.readUIntLE(at, RUN_BYTES)));
    return [...own].map((run) => {
      const shared = sharers.get(run) ?? { functions: [], inWindow: 0 };
      sharers.set(run, shared);
      shared.functions.push(index);
      return shared;
    });
  });

  const scores = new Float64Array(bodies.length);
  const count = (index: number, change: 1 | -1) => {
    for (const run of runs[index] ?? []) {
      const [wasIn, { functions }] = [run.inWindow > 0, run];
      run.inWindow += change;
      if (wasIn === run.inWindow > 0 || functions.length > MOST_SHARERS) continue;
      const worth = change / functions.length;
      for (const other of functions) scores[other] = (scores[other] ?? 0) + worth / ((runs[other]?.length ?? 0) + 20);
    }
  };

  const [left, order] = [new Set(bodies.keys()), [] as number[]];
  let [oldest, held] = [0, 0];
  while (left.size > 0) {
    const next = [...left].reduce((best, index) => ((scores[index] ?? 0) > (scores[best] ?? 0) ? index : best));
    left.delete(next);
    order.push(next);
    count(next, 1);
    held += bodies[next]?.length ?? 0;
    while (held > WINDOW_BYTES && oldest < order.length - 1) {
      const gone = order[oldest++] as number;
      count(gone, -1);
      held -= bodies[gone]?.length ?? 0;
    }
  }
  return order;
}

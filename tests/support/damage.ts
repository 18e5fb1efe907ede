/** A seeded source of whole numbers below a bound. */
export function seededRandom(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = Math.imul(state, 1664525) + 1013904223 >>> 0;
    return Math.floor(state / 2 ** 32 * below);
  };
}

/** `count` copies of `bytes`, each with a stretch cut out, repeated, overwritten or cut off. */
export function* damaged(bytes: Uint8Array, seed: number, count: number): Generator<Uint8Array> {
  const random = seededRandom(seed);
  const marks = new TextEncoder().encode('<>&"{}[]:,=-@/#\n 09\0é');
  for (let made = 0; made < count; made++) {
    const start = random(bytes.length);
    const end = start + 1 + random(24);
    const [head, stretch, tail] = [bytes.slice(0, start), bytes.slice(start, end), bytes.slice(end)];
    const middles = [[], [...stretch, ...stretch], stretch.map(() => marks[random(marks.length)]), [random(256)]];
    yield random(8) === 0 ? head : Uint8Array.from([...head, ...middles[random(middles.length)], ...tail]);
  }
}

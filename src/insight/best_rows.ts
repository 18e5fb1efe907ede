/** How to rank items whose rows are costly to work out, but whose scores have a ceiling that is not. */
export interface Ranking<Item, Row> {
  ceilingOf(item: Item): number;
  /** In one batch. */
  rowsOf(items: readonly Item[]): Promise<Row[]>;
  scoreOf(row: Row): number;
  /** Orders rows of equal score. */
  compare(a: Row, b: Row): number;
}

/** Rows, best first, of which the first `wanted` are the best of all. Items that cannot be among those are skipped. */
export async function bestRows<Item, Row>(
  items: readonly Item[],
  wanted: number,
  { ceilingOf, rowsOf, scoreOf, compare }: Ranking<Item, Row>,
): Promise<Row[]> {
  let open = items.map((item) => ({ item, ceiling: ceilingOf(item) })).sort((a, b) => b.ceiling - a.ceiling);
  let rows: Row[] = [];
  for (let batch = wanted; open.length > 0 && wanted > 0; batch *= 2) {
    rows = rows.concat(await rowsOf(open.splice(0, batch).map(({ item }) => item)));
    rows.sort((a, b) => scoreOf(b) - scoreOf(a) || compare(a, b));
    if (rows.length >= wanted) open = open.filter(({ ceiling }) => ceiling >= scoreOf(rows[wanted - 1]));
  }
  return rows;
}

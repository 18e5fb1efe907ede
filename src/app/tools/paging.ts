/** For each list that was cut, by its field or "result". */
export type Page = Record<string, { total: number; offset: number; returned: number }>;

/** The first rows of a list whose others were not worth computing, as no caller would see them. */
export class FirstRows<T> {
  constructor(readonly rows: readonly T[], readonly total: number) {}
}

/** An object whose entries are the rows, each with a list of its own. The offset skips entries. */
export class RowsByName<T> {
  constructor(readonly entries: FirstRows<readonly [name: string, rows: readonly T[]]>) {}
}

/** Cuts the result, if it is a list, or else each list in it. */
export function paged(
  whole: unknown,
  window: { offset: number; limit: number; uncut?: readonly string[] },
): { result: unknown; page?: Page } {
  const cuts: [string, Page[string]][] = [];
  const cut = (name: string, list: unknown, offset = window.offset): unknown => {
    if (!(list instanceof FirstRows || Array.isArray(list)) || window.uncut?.includes(name)) return list;
    const { rows, total } = list instanceof FirstRows ? list : new FirstRows(list, list.length);
    const kept = rows.slice(offset, offset + window.limit);
    if (kept.length < total) cuts.push([name, { total, offset, returned: kept.length }]);
    return kept;
  };
  const cutEach = (entries: [string, unknown][], offset?: number) =>
    Object.fromEntries(entries.map(([name, value]) => [name, cut(name, value, offset)]));

  let result: unknown;
  if (whole instanceof RowsByName) result = cutEach(cut("result", whole.entries) as [string, unknown][], 0);
  else if (whole instanceof FirstRows || Array.isArray(whole)) result = cut("result", whole);
  else result = cutEach(Object.entries(whole as object));
  return cuts.length > 0 ? { result, page: Object.fromEntries(cuts) } : { result };
}

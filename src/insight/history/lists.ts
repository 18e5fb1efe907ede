/** Many lists of integers in two flat arrays, which load without being decoded. */
export interface Lists {
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
}

export function packLists(lists: readonly (readonly number[])[]): Lists {
  const starts = new Uint32Array(lists.length + 1);
  lists.forEach((list, at) => starts[at + 1] = starts[at] + list.length);
  const items = new Uint32Array(starts[lists.length]);
  lists.forEach((list, at) => items.set(list, starts[at]));
  return { starts, items };
}

export function listAt({ starts, items }: Lists, at: number): Uint32Array {
  return items.subarray(starts[at], starts[at + 1]);
}

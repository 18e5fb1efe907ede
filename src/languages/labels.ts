// The labels of `Facts.declares`.

/** The label of a kind, such as `namespace com.example`. */
export function label(kind: string, value: string): string {
  return `${kind} ${value}`;
}

/** The values of the labels of one kind. */
export function labelled(labels: readonly string[], kind: string): string[] {
  return afterPrefix(labels, label(kind, ""));
}

/** What follows `prefix` in each label that starts with it. */
export function afterPrefix(labels: readonly string[], prefix: string): string[] {
  return labels.filter((text) => text.startsWith(prefix)).map((text) => text.slice(prefix.length));
}

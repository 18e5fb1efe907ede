const VARIABLE = /\{([^{}]*)\}/g;

/** A path or an address without its variables' names, which are not on the wire. */
export function withoutNames(template: string): string {
  return template.replace(VARIABLE, "{}");
}

export function variablesOf(template: string): string[] {
  return [...template.matchAll(VARIABLE)].map((match) => match[1]);
}

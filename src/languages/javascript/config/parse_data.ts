import { parse, type ParseError } from "jsonc-parser";

/** JSON as configuration files hold it, with comments and trailing commas. Nothing if it is malformed. */
export function parseJson(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    return errors.length === 0 ? value ?? {} : undefined;
  }
}

export async function parseYaml(text: string): Promise<unknown> {
  const { load } = await import("js-yaml");
  try {
    return load(text);
  } catch {
    return undefined;
  }
}

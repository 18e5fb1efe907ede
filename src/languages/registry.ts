import { extensionOf } from "../model/paths.ts";
import { go } from "./go/go.ts";
import type { Language } from "./language.ts";
import { cpp } from "./cpp/cpp.ts";
import { csharp } from "./csharp/csharp.ts";
import { jvm } from "./jvm/jvm.ts";
import { javascript } from "./javascript/javascript.ts";
import { python } from "./python/python.ts";
import { rust } from "./rust/rust.ts";
import { swift } from "./swift/swift.ts";
import { dart } from "./dart/dart.ts";
import { php } from "./php/php.ts";
import { ruby } from "./ruby/ruby.ts";

export const LANGUAGES: readonly Language[] = [
  python,
  javascript,
  jvm,
  csharp,
  go,
  rust,
  cpp,
  swift,
  php,
  ruby,
  dart,
];

export interface Dialect {
  readonly language: Language;
  readonly name: string;
}

const DIALECTS = new Map<string, Dialect>(
  LANGUAGES.flatMap((language) =>
    Object.entries(language.dialects).map(([extension, name]) => [extension, { language, name }] as const)
  ),
);

/** How a path is read, or `undefined` if it is not source in a language of ours. */
export function dialectOf(path: string): Dialect | undefined {
  return DIALECTS.get(extensionOf(path));
}

export function languageNamed(name: string): Language {
  const language = LANGUAGES.find((language) => language.name === name);
  if (!language) throw new Error(`No language is named "${name}"`);
  return language;
}

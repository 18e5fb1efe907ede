import { printParseErrorCode, visit } from "jsonc-parser";
import { parseYaml } from "../../manifest/yaml_document.ts";
import { extensionOf } from "../../model/paths.ts";
import { UserError } from "../../model/user_error.ts";
import { ContractFault, type ContractFile, type KeyPath } from "./item.ts";

/** GitHub's specification takes 12 MiB, and 70 with every reference written out. */
const MAX_BYTES = 128 * 2 ** 20;
/** YAML takes about twenty times its size in memory to read. */
const MAX_YAML_BYTES = 32 * 2 ** 20;
const MAX_JSON_DEPTH = 256;

/** A `$ref` may bring in prose, or a schema in a language of its own. */
const PLAIN_TEXT = [".md", ".txt", ".html", ".proto", ".xsd", ".xml", ".graphql"];

export function parseContractFile(path: string, bytes: Uint8Array): ContractFile | ContractFault {
  const fault = (line: number, reason: string) => new ContractFault({ file: path, line }, reason);
  const extension = extensionOf(path).toLowerCase();
  const limit = extension === ".json" ? MAX_BYTES : MAX_YAML_BYTES;
  if (bytes.length > limit) return fault(1, `it is larger than ${limit / 2 ** 20} MiB`);
  const text = new TextDecoder().decode(bytes);
  if (text.includes("\0")) return fault(1, "it is not UTF-8 text; save it as UTF-8");
  if (PLAIN_TEXT.includes(extension)) return { path, value: text.replaceAll("\r\n", "\n"), lineOf: () => 1 };
  if (text.trim() === "") return fault(1, "it is empty");
  if (extension === ".json") return parseJson(path, text, fault);
  try {
    const { value, lineOf } = parseYaml(text, "");
    return { path, value, lineOf };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const [, line = "1", reason] = /^Cannot read (?::(\d+))?: (.*)/s.exec(error.message)!;
    return fault(Number(line), `it is not valid YAML: ${reason}`);
  }
}

/** JSON is also YAML, but this is many times faster, and finds lines only when one is asked for. */
function parseJson(path: string, text: string, fault: (line: number, reason: string) => ContractFault) {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const { line, reason } = firstSyntaxError(text);
    return fault(line, `it is not valid JSON: ${reason}`);
  }
  if (isDeeperThan(value, MAX_JSON_DEPTH)) return fault(1, `it is nested deeper than ${MAX_JSON_DEPTH} levels`);
  let root: Outline | undefined;
  const lineOf = (keys: KeyPath) => {
    let place = root ??= outline(text);
    for (const key of keys) {
      const member = place.members?.get(key);
      if (!member) break;
      place = member;
    }
    return place.line;
  };
  return { path, value, lineOf };
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1));
}

function firstSyntaxError(text: string): { line: number; reason: string } {
  let found = { line: 1, reason: "it is nested too deeply" };
  try {
    visit(text, {
      onError(code, _offset, _length, line) {
        found = { line: line + 1, reason: printParseErrorCode(code).replace(/\B[A-Z]/g, " $&").toLowerCase() };
        throw new RangeError("The first error is enough");
      },
    }, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return found;
}

interface Outline {
  readonly line: number;
  members?: Map<string | number, Outline>;
}

function outline(text: string): Outline {
  const root: Outline = { line: 1 };
  const open: { members: NonNullable<Outline["members"]>; isList: boolean }[] = [];
  let current = root;
  const enter = (key: string | number, line: number) =>
    void open.at(-1)!.members.set(key, current = { line: line + 1 });
  const onValue = (line: number) => open.at(-1)?.isList ? enter(open.at(-1)!.members.size, line) : undefined;
  const onBegin = (isList: boolean) => (_offset: number, _length: number, line: number) => {
    onValue(line);
    open.push({ members: current.members = new Map(), isList });
  };
  visit(text, {
    onObjectProperty: (key, _offset, _length, line) => enter(key, line),
    onLiteralValue: (_value, _offset, _length, line) => onValue(line),
    onObjectBegin: onBegin(false),
    onArrayBegin: onBegin(true),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
  });
  return root;
}

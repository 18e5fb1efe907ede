import type { Unit } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, calleeOf, dottedName } from "./call_syntax.ts";
import { CodeReader } from "./code_reader.ts";
import type { FileContext } from "./file_context.ts";
import { INERT_CALLS } from "./known_names.ts";
import { stringList, stringText } from "./strings.ts";
import type { UnitList } from "./unit_list.ts";

/** Variables that a test runner reads from any module that it loads. */
const READ_BY_RUNNERS = /^collect_ignore(_glob)?$/;

/** Django's settings that name code, by the signal that makes Django use it. */
const DJANGO_SETTINGS: Readonly<Record<string, string>> = {
  ROOT_URLCONF: "django:request",
  MIDDLEWARE: "django:request",
  WSGI_APPLICATION: "django:server",
  ASGI_APPLICATION: "django:server",
  TEMPLATES: "python:render",
};

/** Where a statement stands. */
export interface Place {
  /** The conditions around it. */
  readonly context: string;
  /** It is in a `try`, or runs only for a type checker. */
  readonly isGuarded: boolean;
  readonly isForTypes: boolean;
}

/** Adds the unit of a top-level variable. `node` is the statement that gives it `value`. */
export function readVariable(
  name: string,
  node: SyntaxNode,
  value: SyntaxNode | undefined,
  place: Place,
  list: UnitList,
): void {
  const draft = list.add(node, place.context, { name, kind: "variable" });
  node.hashInto(draft.hasher);
  if (!place.isForTypes) list.load.value(value, name, place.context);
  // Listing a name is no use of it.
  if (name === "__all__" && stringList(value)) return;
  Object.assign(draft.unit, aliasTraits(value, list.file));
  const signal = Object.hasOwn(DJANGO_SETTINGS, name) ? DJANGO_SETTINGS[name] : undefined;
  const reader = new CodeReader(list.file, (signal === undefined ? draft : list.onSignal(signal, node)).references);
  reader.addRoute = (route, listens) => addRoute(route, listens, list);
  if (name !== "pytest_plugins") reader.read(value);

  if (name === "INSTALLED_APPS" || name === "ROOT_URLCONF") list.declares.add("settings");
  if (name === "urlpatterns") {
    list.declares.add("urls");
    // The routes without their views, for those who only turn names into URLs.
    node.hashInto(list.onSignal("django:urls", node).hasher);
  }
  if (/^[Tt]est/.test(name) || value?.text.endsWith("TestCase")) list.mayHoldTests = true;
  if (isFixtureCall(value, list.file)) {
    // Neither its name nor what it asks for is in sight.
    draft.unit.onLoad = true;
    draft.references.signals.add("fixture:*");
  }
  if (READ_BY_RUNNERS.test(name)) {
    list.load.count(node, place.context);
    const paths = !place.isGuarded && node.type === "assignment" ? value?.namedChildren ?? [] : [];
    for (const text of paths.flatMap((path) => stringText(path) ?? [])) list.declares.add(`ignore:${text}`);
  }
  for (const specifier of name === "pytest_plugins" ? stringList(value) ?? ["*"] : []) {
    list.load.references.loads.add(list.file.imports.add({ specifier, line: node.line }));
  }
}

/** A route of Django's is a unit of its own, which the requests that it may match use. */
function addRoute(route: SyntaxNode, listens: string[], list: UnitList): void {
  const name = `(route ${argumentsOf(route)[0].text.replaceAll(".", "·")})`;
  const { hasher, references } = list.add(route, "", { name, kind: "function", hidden: true, listens });
  route.hashInto(hasher);
  new CodeReader(list.file, references).read(route.field("arguments"));
}

/** `pytest.fixture(make)` or `pytest.fixture(scope="module")(make)`. */
function isFixtureCall(value: SyntaxNode | undefined, file: FileContext): boolean {
  return value?.type === "call" && file.canonical(dottedName(calleeOf(value.children[0])) ?? "") === "pytest.fixture" &&
    argumentsOf(value).some(({ type }) => type !== "keyword_argument");
}

/** A variable that is another name for something does with its arguments what that does. */
function aliasTraits(value: SyntaxNode | undefined, file: FileContext): Partial<Unit> {
  const name = dottedName(value);
  if (name !== undefined) return { keeps: [[{ callee: name, position: 0 }]], resultKeeps: [{ resultOf: name }] };
  const maker = value?.type === "call" ? file.canonical(dottedName(value.children[0]) ?? "") : "";
  return /^(click|pytest\.mark|unittest)\./.test(maker) && INERT_CALLS.test(maker)
    ? { keeps: [[]], resultKeeps: [] }
    : {};
}

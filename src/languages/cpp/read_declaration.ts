import { textsOf, type Token, walkTokens } from "../tokens/token.ts";
import { type Declaration, MACRO_CALL } from "./declaration.ts";
import {
  type Declarator,
  functionDeclarator,
  hasConstructor,
  holdsParameters,
  typeNamesIn,
  valueDeclarators,
} from "./read_declarator.ts";
import { headOf, isParentheses, type Statement } from "./split_statements.ts";
import { readTestMacro } from "./test_macros.ts";
import { FOUND_BY_ARGUMENT, IMPLICIT_MEMBERS, isMacroName, isName } from "./words.ts";

const START_UP_ATTRIBUTE = /^_*(constructor|destructor|section|used|init_priority)_*$/;

/**
 * Reads a function, a variable, an alias or a macro's call. `className` is given for a member. Gives `undefined` for
 * anything else, which must then count as part of what surrounds it.
 */
export function readDeclaration(statement: Statement, dialect: string, className?: string): Declaration | undefined {
  const { tokens, body } = statement;
  const signature = body ? tokens.slice(0, tokens.indexOf(body.token)) : beforeValue(tokens);
  const head = headOf(body ? signature : tokens);
  const texts = textsOf(head);
  const shared = { span: tokens, code: tokens, signature, isLocal: texts.includes("static") };

  const aliases = aliasNames(head);
  if (aliases.length > 0) {
    const [name, ...others] = textsOf(aliases);
    return { ...shared, name, aliases: others, kind: "type", signature: tokens, naming: aliases, isLocal: true };
  }
  const callable = functionDeclarator(head);
  if (callable && isMacroCall(callable, className)) {
    return className === undefined ? macroCall(tokens, callable) : undefined;
  }
  const mayBuild = className === undefined && (dialect === "cpp" || /\b(static|inline)\b/.test(texts.join(" ")));
  const buildsVariable = callable && !body && dialect !== "c" && mayBuild && !callable.name.startsWith("operator") &&
    !holdsParameters(callable.parentheses!) && callable.type.length > 0 && callable.type.at(-1)!.text !== "void";
  if (callable && !buildsVariable) return { ...shared, ...readFunction(callable, statement, signature, className) };
  if (body) return undefined;

  const declarators = callable ? [callable] : valueDeclarators(head);
  if (declarators.length === 0 || declarators[0].type.length === 0) return undefined;
  const [{ name, qualifier, type }, ...others] = declarators;
  const isPrototype = texts.includes("extern") && !texts.includes("=") && !texts.includes("{") && !callable;
  const isBuilt = className === undefined ? !isPrototype : shared.isLocal && texts.includes("inline");
  const value = tokens.slice(signature.length);
  // The type of `const Level kTop = kRoof;` is an enumeration or a number, whatever it is called.
  const isCopied = texts.includes("const") && value[0]?.text === "=" &&
    !value.some(({ kind, text }) => kind === "string" || text === "{");
  const runsCode = dialect !== "c" && isBuilt && !texts.includes("constexpr") &&
    ((hasConstructor(type) && !isCopied) || hasCall(value) || callable !== undefined);
  return {
    ...shared,
    name,
    kind: "variable",
    owner: qualifier,
    aliases: others.map(({ name }) => name),
    // What looks like a variable with arguments may still be the prototype of a function of that name.
    naming: callable ? [] : declarators.map(({ token }) => token),
    isPrototype,
    isImplicit: true,
    runsAtStart: runsCode || hasStartUpAttribute(signature),
  };
}

function readFunction(
  { name, token, qualifier, parentheses, otherNames = [] }: Declarator,
  { tokens, body }: Statement,
  signature: readonly Token[],
  className: string | undefined,
): Omit<Declaration, "span" | "code"> {
  const holder = className ?? qualifier;
  const isOperator = token.text === "operator";
  const label = name === holder ? "constructor" : name[0] === "~" ? "destructor" : isOperator ? "operator" : undefined;
  const isPrototype = !body && !tokens.some(({ text }) => text === "default" || text === "delete");
  const isHook = className === undefined && (isOperator || FOUND_BY_ARGUMENT.has(name));
  const foundBy = isHook ? typeNamesIn(parentheses!.children) : [];
  // `template <class T> T operator+(T, T)` applies to types that it does not name.
  const generics = tokens[0].text === "template" ? textsOf(signature.slice(0, signature.indexOf(token))) : [];
  const isGeneric = (type: string): boolean =>
    generics.some((text, at) => text === type && /^[,>=]$/.test(generics[at + 1]));
  const appliesToAny = isOperator && holder === undefined && foundBy.every(isGeneric);
  return {
    name,
    kind: holder === undefined ? "function" : "method",
    label,
    owner: className === undefined ? qualifier : undefined,
    aliases: otherNames,
    naming: [token],
    foundBy: qualifier === undefined || isOperator ? foundBy : [],
    isPrototype,
    isImplicit: label !== undefined || IMPLICIT_MEMBERS.has(name) || otherNames.length > 0,
    runsAtStart: appliesToAny || hasStartUpAttribute(signature) || (holder === undefined && /^w?main$/.test(name)),
  };
}

/** A function has a type before its name, unless it is a constructor or the like. */
function isMacroCall({ name, token, qualifier, type }: Declarator, className: string | undefined): boolean {
  if (qualifier !== undefined || name === className || name[0] === "~" || token.text === "operator") return false;
  // `int total __aligned(8) = 0;` is no function.
  const isAttribute = name.startsWith("__") && type.length >= 2 && isName(type.at(-1));
  return isMacroName(token) || isAttribute || type.every((word) => isParentheses(word) || word.text === "static");
}

function macroCall(tokens: readonly Token[], { name, parentheses }: Declarator): Declaration {
  const test = readTestMacro(name, parentheses!.children);
  const shared = { span: tokens, code: tokens, isLocal: true };
  if (test) return { ...shared, name: test.id, kind: "test", label: test.label, test };
  const first = parentheses!.children.find(isName)?.text;
  return {
    ...shared,
    name: first ? `${name}(${first})` : name,
    kind: "function",
    label: MACRO_CALL,
    runsAtStart: true,
  };
}

/** The names that a `typedef`, a `using` with `=`, or a concept defines. */
function aliasNames(head: readonly Token[]): Token[] {
  const at = head.findIndex(({ text }) => text === "using" || text === "concept");
  if (at >= 0) return head[at + 2]?.text === "=" ? [head[at + 1]] : [];
  if (!head.some(({ text }) => text === "typedef")) return [];
  return valueDeclarators(head).map(({ token }) => token);
}

function beforeValue(tokens: readonly Token[]): readonly Token[] {
  const end = tokens.findIndex(({ text }, at) =>
    (text === "=" || text === "{") && at > 0 && tokens[at - 1].text !== "operator"
  );
  // A default among a template's parameters is no value.
  return end < 0 || tokens[0].text === "template" ? tokens : tokens.slice(0, end);
}

/** Whether an initialiser may call or build something. */
function hasCall(tokens: readonly Token[]): boolean {
  let found = false;
  walkTokens(tokens, (token, siblings, at) => {
    const before = siblings[at - 1];
    const isCalled = isName(before) || before?.text === ">" || before?.kind === "group";
    found ||= token.text === "new" || (token.kind === "group" && token.text !== "[" && isCalled);
  });
  return found;
}

function hasStartUpAttribute(signature: readonly Token[]): boolean {
  let found = false;
  const attributes = signature.filter(({ text }, at) => text === "[" || signature[at - 1]?.text === "__attribute__");
  walkTokens(attributes, ({ text }) => found ||= START_UP_ATTRIBUTE.test(text));
  return found;
}

import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, keywordArgument } from "./call_syntax.ts";
import type { CodeReader } from "./code_reader.ts";
import { stringText } from "./strings.ts";

// A request and a route meet at the route's last literal segment, which every URL that it matches must hold, or at its
// name. A URL that cannot be read raises `ANY_URL`, to which all routes listen.
export const ANY_URL = "url:*";
export const REQUEST = "django:request";
/** A request over the network, to a server that may be running the project. */
export const REMOTE_REQUEST = "python:remote";

const CLIENT = /^(\w+_)?client$/;
const REQUEST_METHODS = /^(get|post|put|patch|delete|head|options|trace)$/;
/** What a test client does without making a request. */
const QUIET_MEMBERS = /^(a?(login|logout|force_login|session)|force_authenticate|credentials|cookies|defaults)(\(\))?$/;
/** An interpolated name that is a parameter's value, and so is not one of the route's own segments. */
const IDENTIFIER = /(^|[._])(id|pk|code|uuid|slug|key|token|hex)\W*$/;

/** The signals that a route in `urlpatterns` listens to. */
export function routeSignals(call: SyntaxNode, isRegex: boolean): string[] {
  const route = stringText(argumentsOf(call)[0]) ?? "";
  const isPlain = !isRegex || !/[|?]/.test(route.replace(/\(\?P<\w+>[^()]*\)|\/\?\$$/g, ""));
  const segments = route.replace(isRegex ? /\([^()]*\)/g : /<[^>]*>/g, "*").replace(/^\^|\/?\??\$$/g, "").split("/");
  const literal = isPlain ? segments.findLast((segment) => /^[\w-]+$/.test(segment)) : undefined;
  const name = keywordArgument(call, "name");
  // Another application's URLs have names that we do not know.
  if (argumentsOf(call)[1].text.endsWith(".urls") && literal !== undefined) {
    return [`url:${literal}`, ANY_URL, "url:namespaced"];
  }
  if (literal === undefined || (name && !/^[\w-]+$/.test(stringText(name) ?? ""))) return [REQUEST];
  return [`url:${literal}`, ANY_URL, ...name ? [`url:name=${stringText(name)}`] : []];
}

/** Reads `client.get(url)` or `assertRedirects(response, url)`, and says whether the call was one. */
export function readRequest(call: SyntaxNode, reader: CodeReader): boolean {
  const callee = call.children[0];
  const method = callee.type === "attribute" ? callee.children.at(-1)!.text : callee.text;
  const receiver = callee.children[0];
  const isClient = REQUEST_METHODS.test(method) && receiver &&
    CLIENT.test((receiver.field("attribute") ?? receiver).text);
  if (!isClient && method !== "assertRedirects") return false;
  const url = argumentsOf(call)[isClient ? 0 : 1];
  const isFollowed = argumentsOf(call).some(({ text }) => /^(follow=(?!False)|\*\*)/.test(text));
  const signals = isFollowed ? [ANY_URL] : urlSignals(url, reader);
  for (const signal of [REQUEST, ...signals]) reader.references.signals.add(signal);
  return isClient;
}

/** Whether a chain holds a test client that it may make requests with, out of our sight. */
export function leaksClient(segments: readonly string[]): boolean {
  const at = segments.findIndex((segment) => segment.endsWith("client") && CLIENT.test(segment));
  return at >= 0 && !QUIET_MEMBERS.test(segments[at + 1] ?? "") &&
    !REQUEST_METHODS.test(segments[at + 1]?.replace("()", "") ?? "");
}

export function isClientName(target: SyntaxNode): boolean {
  return CLIENT.test((target.field("attribute") ?? target).text);
}

function urlSignals(url: SyntaxNode | undefined, reader: CodeReader): string[] {
  return spellings(url, reader, 0).flatMap((text) => {
    if (text.startsWith("name=")) {
      const [, namespace, name] = /^name=(.*:)?([\w-]+)(?:\?.*)?$/.exec(text) ?? [];
      return name === undefined ? ANY_URL : [`url:name=${name}`, ...namespace ? ["url:namespaced"] : []];
    }
    const [path] = text.split(/[?#]/);
    return !path.startsWith("/") || /[*%]/.test(path)
      ? ANY_URL
      : path.split("/").flatMap((segment) => segment ? `url:${segment}` : []);
  });
}

/** Each text that an expression may have, with `<>` for a parameter's value and `*` for what is not known. */
function spellings(node: SyntaxNode | undefined, reader: CodeReader, depth: number): string[] {
  if (!node || depth > 6) return ["*"];
  const inner = (part: SyntaxNode | undefined): string[] => spellings(part, reader, depth + 1);
  const joined = (parts: string[][]): string[] =>
    parts.reduce(
      (texts, next) =>
        texts.length * next.length > 16 ? ["*"] : texts.flatMap((text) => next.map((part) => text + part)),
      [""],
    );
  if (node.type === "string") {
    return joined(
      node.children.map((part) =>
        part.type === "string_content" ? [part.text] : part.type === "interpolation" ? inner(part.children[1]) : [""]
      ),
    );
  }
  const operator = node.field("operator")?.type;
  if (operator === "+") return joined([inner(node.field("left")), inner(node.field("right"))]);
  if (operator === "%") {
    const values = node.field("right")!.type === "tuple" ? node.field("right")!.namedChildren : [node.field("right")];
    return inner(node.field("left")).flatMap((text) =>
      joined(text.split(/%[sd]/).flatMap((part, index) => index === 0 ? [[part]] : [inner(values[index - 1]), [part]]))
    );
  }
  if (node.type === "call" && /\breverse(_lazy)?$/.test(reader.nameOf(node.children[0]))) {
    return [`name=${stringText(argumentsOf(node)[0]) ?? "*"}`];
  }
  // A loop over slugs or keys may well be a loop over pages.
  const isLooped = node.type === "identifier" && (/^(slug|key)$/.test(node.text) || reader.iterableOf(node));
  if (node.type === "integer" || (IDENTIFIER.test(node.text) && !isLooped)) return ["<>"];
  if (node.type === "identifier") return inner(reader.valueOf(node.text));
  // Subclasses in other files may set the attribute too, so this holds only for a class that has tests of its own.
  const values = node.type === "attribute" && node.children[0].text === "self"
    ? reader.file.valuesOfAttribute(node)
    : [];
  return values.length === 0 ? ["*"] : values.flatMap(inner);
}

import { append, sortedUnique } from "../../../model/collections.ts";
import { goMayNeed } from "../assumed_needs.ts";
import type { DependencyGraph, LockedPackage, LockfileReader } from "../dependency_graph.ts";

interface GoModule {
  readonly required: Map<string, { identity: string; version: string; indirect: boolean }>;
  /** Directives that bear on every package, such as the language's version. */
  readonly settings: string[];
  /** Before Go 1.17, go.mod leaves out most indirect modules. */
  readonly complete: boolean;
  readonly reachesOut: boolean;
}

/** go.mod, which holds the version of every module in the build. */
export const readGoMod: LockfileReader = async (text, beside) => {
  const workspaces = await Promise.all(["../go.work", "../../go.work", "../../../go.work"].map(beside));
  const module = parseGoMod(text);
  // The modules of a workspace are all built with the highest version that any of them requires.
  const reachesOut = module.reachesOut || workspaces.some((workspace) => workspace !== undefined);
  return { ...link(module.required), settings: module.settings.join("\n"), reachesOut };
};

/** go.sum. It chooses no version, but a build fails without the digest of one that it needs. */
export const readGoSum: LockfileReader = async (text, beside) => {
  const digests = new Map<string, [version: string, digest: string][]>();
  for (const line of text.split("\n").filter((line) => line.trim() !== "")) {
    const [module, version, digest, extra] = line.trim().split(/\s+/);
    if (!digest?.startsWith("h1:") || extra !== undefined) throw new Error(`"${line}" is not a digest`);
    if (!version.endsWith("/go.mod")) append(digests, module, [version, digest]);
  }
  const { required, complete, reachesOut } = parseGoMod(await beside("go.mod") ?? "");
  for (const [module, entry] of required) {
    entry.identity = String(digests.get(module)?.find(([version]) => version === entry.version));
  }
  for (const [module, versions] of complete ? [] : digests) {
    if (!required.has(module)) required.set(module, { identity: String(versions), version: "", indirect: true });
  }
  return { ...link(required), reachesOut };
};

function link(required: GoModule["required"]): DependencyGraph {
  const modules = [...required];
  return {
    packages: new Map(
      modules.map(([name, { identity }]): [string, LockedPackage] => [name, { name, identity, needs: [] }]),
    ),
    direct: modules.filter(([, { indirect }]) => !indirect).map(([name]) => ({ project: "", name, key: name })),
    mayNeed: (dependent, name) => goMayNeed(dependent, name, required.get(name)!.indirect),
  };
}

function parseGoMod(text: string): GoModule {
  const required: GoModule["required"] = new Map();
  const settings: string[] = [];
  const replacements: string[][] = [];
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const [code, comment = ""] = line.split("//");
    const words: string[] = code.replace(/["`]/g, "").match(/[()]|[^\s()]+/g) ?? [];
    if (words.length === 0) continue;
    if (words[0] === ")" || words[1] === "(") {
      block = words.at(-1) === ")" ? undefined : words[0];
      continue;
    }
    const [directive, module, version] = block === undefined ? words : [block, ...words];
    if (directive === "require") {
      if (!version?.startsWith("v")) throw new Error(`"${line}" has no version`);
      required.set(module, { identity: version, version, indirect: /^\s*indirect\b/.test(comment) });
    } else if (directive === "replace") replacements.push(words.slice(block === undefined ? 1 : 0));
    else if (directive !== "retract" && directive !== "tool") settings.push([block ?? [], words].flat().join(" "));
  }
  if (block !== undefined || !settings.some((line) => line.startsWith("module "))) throw new Error("It is incomplete");

  let reachesOut = false;
  for (const [module, ...rest] of replacements) {
    const folder = rest.find((word) => word.startsWith("."));
    reachesOut ||= folder?.startsWith("..") ?? false;
    const entry = required.get(module);
    if (entry && folder === undefined) entry.identity += ` ${rest.join(" ")}`;
    else {
      // Source of this repository now stands for the module, or the module is one that go.mod does not list.
      required.delete(module);
      settings.push(`replace ${module} ${rest.join(" ")}`);
    }
  }
  const minor = Number(settings.map((line) => /^go 1\.(\d+)/.exec(line)?.[1]).find(Boolean));
  return { required, settings: sortedUnique(settings), complete: minor >= 17, reachesOut };
}

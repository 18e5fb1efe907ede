import { dialectOf } from "../../languages/registry.ts";
import type { CodeView } from "./code_view.ts";

/** How often each JavaScript or TypeScript file among these says `new Function(`. */
export async function countEvaluations(
  { graph, context }: CodeView,
  paths: readonly string[],
): Promise<Map<string, number>> {
  const { cache, objects } = context.checkout.workspace;
  const keyOf = (blob: string) => `evaluations:${blob}`;
  const scripts = paths.filter((path) => dialectOf(path)!.language.name === "javascript")
    .map((path) => [path, graph.ledger().files.get(path)!.blob]);
  const unread = scripts.map(([, blob]) => blob).filter((blob) => cache.getFacts(keyOf(blob)) === undefined);
  const decoder = new TextDecoder();
  cache.putFacts(
    [...unread.length === 0 ? [] : await objects.readBlobs(unread)].map((
      [blob, content],
    ) => [keyOf(blob), String(decoder.decode(content).match(/\bnew\s+Function\s*\(/g)?.length ?? 0)]),
  );
  return new Map(scripts.map(([path, blob]) => [path, Number(cache.getFacts(keyOf(blob)) ?? 0)]));
}

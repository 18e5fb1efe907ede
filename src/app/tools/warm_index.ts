import { CodeIndex } from "../code_index.ts";
import type { Cache, Progress } from "../ports.ts";
import type { Workspace } from "../workspace.ts";
import type { ToolContext } from "./tool.ts";

class WarmIndex {
  /** That of the call whose turn it is. */
  progress: Progress | undefined;
  index: CodeIndex;

  constructor(readonly workspace: Workspace) {
    this.index = this.over(workspace.cache);
  }

  over(cache: Cache): CodeIndex {
    const { objects, parser } = this.workspace;
    return new CodeIndex({ objects, parser, cache }, { progress: (...report) => this.progress?.(...report) });
  }
}

/** The code index that a checkout keeps between calls, telling this call of its progress. */
export function warmIndex({ checkout, progress }: ToolContext): CodeIndex {
  const warm = checkout.warm(WarmIndex);
  warm.progress = progress;
  return warm.index;
}

/** Runs `work` on an index that believes nothing of what was cached before, and writes over it. */
export async function withFreshIndex(
  context: ToolContext,
  work: (index: CodeIndex) => Promise<unknown>,
): Promise<void> {
  const warm = context.checkout.warm(WarmIndex);
  const { cache } = warm.workspace;
  const written = new Set<string>();
  warm.progress = context.progress;
  await work(warm.over({
    lacksFacts: (keys) => keys.filter((key) => !written.has(key)),
    getFacts: (key) => written.has(key) ? cache.getFacts(key) : undefined,
    putFacts(entries) {
      const list = [...entries];
      for (const [key] of list) written.add(key);
      cache.putFacts(list);
    },
    get: () => undefined,
    put: (name, value) => cache.put(name, value),
  }));
  warm.index = warm.over(cache);
}

import { CodeIndex } from "../code_index.ts";
import type { ToolContext } from "./tool.ts";

/** The code index that a checkout keeps between calls, telling this call of its progress. */
export function warmIndex({ checkout }: ToolContext): CodeIndex {
  return checkout.warm(CodeIndex);
}

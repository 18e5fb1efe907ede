import { isRefusal } from "../../../contracts/nexus_report.ts";
import type { Parameter, Tool } from "../tool.ts";

const MANIFEST: Parameter = {
  type: "string",
  description: "A manifest's file (default: impactweave.yaml at the root, if any)",
};
const handlers = () => import("../handlers/nexus.ts");

export const NEXUS_TOOLS: readonly Tool[] = [{
  name: "nexus",
  summary: "Say whether a change to an API, event or schema breaks anyone, and whom",
  guidance:
    "Call it after editing an OpenAPI, AsyncAPI or JSON Schema file; it needs no manifest. `fail` means that a " +
    "consumer breaks, and `review` that a person must look: neither is safe to merge. Each change has its file and line.",
  parameters: {
    manifest: MANIFEST,
    base: {
      type: "string",
      description: "Compare with the merge base of this and the head (default: the default branch)",
    },
    head: { type: "string", description: "A commit to judge, in place of the working tree" },
    working_tree: { type: "boolean", description: "Only what is not committed" },
  },
  effect: "reads",
  immediate: true,
  uncut: ["notes", "truncated_contracts"],
  ownCommand: true,
  refuses: (result) => isRefusal(result.verdict),
  load: async () => (await handlers()).nexusTool,
}, {
  name: "validate",
  summary: "Check a manifest, and the contract files that it lists",
  guidance:
    "Call it after editing impactweave.yaml. It gives every fault with its line; warnings are globs that match nothing.",
  parameters: { manifest: MANIFEST },
  effect: "reads",
  immediate: true,
  ownCommand: true,
  refuses: (result) => result.valid === false,
  load: async () => (await handlers()).validateTool,
}];

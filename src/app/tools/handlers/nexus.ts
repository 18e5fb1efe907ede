import { ManifestError } from "../../../manifest/faults.ts";
import { nexus } from "../../nexus.ts";
import { validateManifest } from "../../validate_manifest.ts";
import type { Handler } from "../tool.ts";

interface NexusArguments {
  manifest?: string;
  base?: string;
  head?: string;
  working_tree?: boolean;
}

export const nexusTool: Handler<NexusArguments> = ({ manifest, base, head, working_tree }, { checkout, now }) =>
  nexus(checkout.workspace, { manifest, base, head, workingTree: working_tree, now });

export const validateTool: Handler<{ manifest?: string }> = async ({ manifest }, { checkout }) => {
  try {
    const { warnings } = await validateManifest(checkout.workspace, manifest);
    return { valid: true, faults: [], warnings };
  } catch (error) {
    if (!(error instanceof ManifestError)) throw error;
    return { valid: false, message: error.message, faults: error.faults, warnings: [] };
  }
};

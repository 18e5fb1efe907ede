import type { Parameter } from "../tool.ts";

/** What every tool takes. */
export const COMMON_PARAMETERS: Readonly<Record<string, Parameter>> = {
  limit: { type: "integer", minimum: 0, description: "Most rows in each list (50 over MCP, else all)" },
  offset: { type: "integer", minimum: 0, description: "Rows to skip in each list" },
  now: { type: "string", description: "The ISO 8601 time that ages count from (default: the clock)" },
};

export const FILE_PATH: Parameter = {
  type: "string",
  path: "file",
  positional: true,
  required: true,
  description: "A file in the repository",
};

export const DIRECTORY: Parameter = { type: "string", path: "folder", description: "Only files under this folder" };

export const WORKING_TREE: Parameter = {
  type: "boolean",
  default: false,
  description: "Also count untracked files; edits to tracked files always count",
};

export const AUTO_UPDATE: Parameter = {
  type: "boolean",
  default: true,
  description: "Bring the index up to date first",
};

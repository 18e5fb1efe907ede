import type { Language } from "../language.ts";

export const javascript: Language = {
  name: "javascript",
  dialects: {
    ".js": "js",
    ".mjs": "js",
    ".cjs": "js",
    ".jsx": "js",
    ".ts": "ts",
    ".mts": "ts",
    ".cts": "ts",
    ".tsx": "tsx",
    ".vue": "vue",
    ".svelte": "svelte",
  },
  extractor: async (dialect) => (await import("./extract/extractor_for.ts")).extractorFor(dialect),
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

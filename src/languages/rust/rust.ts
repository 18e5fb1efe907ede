import type { Language } from "../language.ts";

export const rust: Language = {
  name: "rust",
  dialects: { ".rs": "rust" },
  extractor: async () => (await import("./extract_rust.ts")).loadExtractor(),
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

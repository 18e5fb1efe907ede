import type { Language } from "../language.ts";

export const go: Language = {
  name: "go",
  dialects: { ".go": "go" },
  extractor: async () => (await import("./extract_go.ts")).loadExtractor(),
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

import type { Language } from "../language.ts";

export const csharp: Language = {
  name: "csharp",
  dialects: { ".cs": "csharp" },
  extractor: async () => (await import("./extract_csharp.ts")).loadExtractor(),
  sketcher: async () => (await import("./extract_csharp.ts")).sketch,
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

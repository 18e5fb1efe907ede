import type { Language } from "../language.ts";

export const python: Language = {
  name: "python",
  dialects: { ".py": "python" },
  extractor: async () => (await import("./extract/extract_python.ts")).loadExtractor(),
  project: () => import("./project/open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

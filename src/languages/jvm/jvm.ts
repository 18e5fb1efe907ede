import type { Language } from "../language.ts";

export const jvm: Language = {
  name: "jvm",
  dialects: { ".java": "java", ".kt": "kotlin" },
  extractor: async (dialect) =>
    (await (dialect === "java" ? import("./extract_java.ts") : import("./extract_kotlin.ts"))).loadExtractor(),
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

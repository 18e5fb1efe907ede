import type { Language } from "../language.ts";

const readerOf = (dialect: string) => dialect === "java" ? import("./extract_java.ts") : import("./extract_kotlin.ts");

export const jvm: Language = {
  name: "jvm",
  dialects: { ".java": "java", ".kt": "kotlin" },
  extractor: async (dialect) => (await readerOf(dialect)).loadExtractor(),
  sketcher: async (dialect) => (await readerOf(dialect)).sketch,
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

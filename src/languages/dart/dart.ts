import type { Language } from "../language.ts";

export const dart: Language = {
  name: "dart",
  dialects: { ".dart": "dart" },
  installers: [["pubspec.yaml", "dart pub get"]],
  extractor: async () => (await import("./extract_dart.ts")).loadExtractor(),
  project: () => import("./open_project.ts"),
  commands: () => import("../scripting/commands_for.ts"),
};

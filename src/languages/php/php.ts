import type { Language } from "../language.ts";

export const php: Language = {
  name: "php",
  dialects: { ".php": "php", ".phtml": "php", ".phpt": "php" },
  installers: [["composer.json", "composer install"]],
  extractor: async () => (await import("./extract_php.ts")).loadExtractor(),
  project: () => import("./open_project.ts"),
  commands: () => import("../scripting/commands_for.ts"),
};

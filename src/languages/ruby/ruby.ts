import type { Language } from "../language.ts";

export const ruby: Language = {
  name: "ruby",
  dialects: { ".rb": "ruby", ".rake": "ruby", ".ru": "ruby", ".jbuilder": "ruby", ".builder": "ruby", ".erb": "erb" },
  installers: [["Gemfile", "bundle install"]],
  extractor: async (dialect) => (await import("./extract_ruby.ts")).loadExtractor(dialect),
  project: () => import("./open_project.ts"),
  commands: () => import("../scripting/commands_for.ts"),
};

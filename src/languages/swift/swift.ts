import type { Language } from "../language.ts";

export const swift: Language = {
  name: "swift",
  dialects: { ".swift": "swift" },
  extractor: async () => (await import("./extract_swift.ts")).extractSwift,
  sketcher: async () => (await import("./sketch_swift.ts")).sketchSwift,
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

import type { Language } from "../language.ts";

export const swift: Language = {
  name: "swift",
  dialects: { ".swift": "swift" },
  extractor: async () => (await import("./extract_swift.ts")).extractSwift,
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

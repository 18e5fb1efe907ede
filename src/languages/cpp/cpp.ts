import type { Language } from "../language.ts";

const dialect = (name: string, extensions: string) => extensions.split(" ").map((extension) => [extension, name]);

export const cpp: Language = {
  name: "cpp",
  dialects: Object.fromEntries([
    ...dialect("c", ".c"),
    ...dialect("cpp", ".cc .cpp .cxx .c++ .C"),
    // All that a header or a module's interface declares is for other files, in either language.
    ...dialect("header", ".h .hh .hpp .hxx .h++ .H .inl .ipp .tpp .tcc .txx .cppm .ixx"),
  ]),
  async extractor(name) {
    const { extractCpp } = await import("./extract_cpp.ts");
    return (source) => extractCpp(source, name);
  },
  sketcher: async () => (await import("./sketch_cpp.ts")).sketchCpp,
  project: () => import("./open_project.ts"),
  commands: () => import("./commands_for.ts"),
};

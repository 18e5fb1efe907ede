import { type Ecosystem, namesMatching, nameTable } from "../ecosystem.ts";

/** Packages whose library has another name. */
const LIBRARIES = nameTable(`
  md_5 md5
  rust_ini ini
  sha_1 sha1
  xml_rs xml
`);

export const cargo: Ecosystem = {
  language: "rust",
  normalise: (name) => name.replaceAll("-", "_"),
  importsOf: (name, imported) => (LIBRARIES.get(name) ?? [name]).filter((library) => imported.has(library)),
  // Build scripts use these, and what they produce is compiled into every target.
  isTool: namesMatching(
    "cc cmake bindgen cbindgen pkg_config vcpkg autocfg lalrpop vergen built *_build libtest_mimic",
  ),
};

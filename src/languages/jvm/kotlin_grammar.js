// @ts-self-types="../syntax/wasm_loader.d.ts"
export const loadWasm = () => import.source("@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm");

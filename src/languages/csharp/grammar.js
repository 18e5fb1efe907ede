// @ts-self-types="../syntax/wasm_loader.d.ts"
export const loadWasm = () => import.source("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm");

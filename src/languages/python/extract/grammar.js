// @ts-self-types="../../syntax/wasm_loader.d.ts"
export const loadWasm = () => import.source("@repomix/tree-sitter-wasms/out/tree-sitter-python.wasm");

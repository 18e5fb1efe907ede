// @ts-self-types="./wasm_loader.d.ts"
export const loadWasm = () => import.source("web-tree-sitter/web-tree-sitter.wasm");

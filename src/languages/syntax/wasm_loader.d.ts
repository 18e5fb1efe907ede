/** A package's `.wasm` cannot be read as a file under our permissions, but a JavaScript module can import it. */
export function loadWasm(): Promise<WebAssembly.Module>;

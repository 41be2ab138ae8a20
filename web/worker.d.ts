// The part that working.js uses of the module that wasm-bindgen writes.
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function work(kind: string, input: string): string;

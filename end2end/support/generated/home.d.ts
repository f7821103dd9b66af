// What wasm-bindgen writes at build time.
export default function start(): Promise<unknown>;

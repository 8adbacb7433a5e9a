/** `motefx.wasm` as text. scripts/build-web writes the script that holds it. */
export declare const GZIPPED_BASE64: string;

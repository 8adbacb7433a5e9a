/** One group of groups.ts, by name. scripts/build-web writes the script that holds it. */
export declare const SOURCES: Readonly<Record<string, string>>;

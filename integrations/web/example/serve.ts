import { buildSite, serve } from "./site.js";

const folder = "build/site";
const library = buildSite(folder);
console.log(`${library.length} effects in ${folder}, at ${(await serve(folder)).url}`);

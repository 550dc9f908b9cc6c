import type { Glue } from "./emscripten.js";

/** Emscripten writes it; see cmake/Npm.cmake. */
declare const glue: Glue;
export default glue;

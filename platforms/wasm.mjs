// Calls each check of the module whose path is the argument. A failed check traps.
import { readFileSync } from "node:fs";

if (Number.parseInt(process.versions.node) < 26) throw new Error("this needs Node.js 26");

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const passed = instance.exports.vectors() + instance.exports.largest_offsets();
console.log(`wasm32: ${passed} passed, 0 failed`);

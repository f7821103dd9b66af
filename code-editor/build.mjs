// Rebuilds assets/vendor: `npm ci && npm run build`. The result is committed, so that building Turnwise needs no Node.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const vendor = "../assets/vendor";
const { metafile } = await build({
  entryPoints: ["editor.ts"],
  outfile: `${vendor}/code-editor.js`,
  banner: { js: "// Built from code-editor/. It holds CodeMirror: see LICENSE-CodeMirror.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? []));
/** @param {string} name */
const licence = (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}\n`;
writeFileSync(`${vendor}/LICENSE-CodeMirror.txt`, [...packages].sort().map(licence).join("\n----\n\n"));

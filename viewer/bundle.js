// Writes out/: the page that `onnxlint view` fills, the static site's page, and the notices of what is bundled.

import { createHash } from "node:crypto";
import * as fs from "node:fs";

import { buildSync } from "esbuild";

const BUNDLED = ["@dagrejs/dagre", "@dagrejs/graphlib"];

/** @param {string} name */
function noticeOf(name) {
  const { version, license } = JSON.parse(fs.readFileSync(`node_modules/${name}/package.json`, "utf8"));
  const rule = "=".repeat(80);
  const terms = fs.readFileSync(`node_modules/${name}/LICENSE`, "utf8");
  return `${rule}\n${name} ${version}\nLicence: ${license}\n${rule}\n\n${terms}`;
}

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [`src/${entry}`],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["./lib/*"],
    legalComments: "none",
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} text */
function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const notices = BUNDLED.map(noticeOf).join("\n");
const style = bundle("style.css");

/**
 * The policy lets the browser run this script and this style, and fetch nothing but what `allowed` adds.
 * @param {string} entry
 * @param {{ body?: string, scripts?: string, allowed?: string }} parts
 */
function page(entry, { body = "", scripts = "", allowed = "" }) {
  const script = bundle(entry);
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}${scripts}${allowed}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>onnxlint</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript to draw the graph.</noscript>
${body}
<script type="module">${script}</script>
<!-- This page contains the following libraries.

${notices}-->
</body>
</html>
`;
}

fs.mkdirSync("out", { recursive: true });
fs.writeFileSync("out/NOTICES.txt", notices);
fs.writeFileSync(
  "out/viewer.html",
  page("page.ts", { body: '<script type="application/json" id="document">@DOCUMENT@</script>' }),
);
fs.writeFileSync(
  "out/site.html",
  page("site.ts", { scripts: " 'self' 'wasm-unsafe-eval'", allowed: "; worker-src 'self'; connect-src 'self'" }),
);

// Builds the page of `mgc explore` as one file, with a gap for the program.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";
import { SOURCE_CONDITION } from "./workspace-packages.js";

const folder = join(import.meta.dirname, "../packages/mgc");

async function bundle(entry, define = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: folder,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    minify: true,
    legalComments: "none", // the page has each licence whole
    define,
    conditions: [SOURCE_CONDITION, "module"],
    loader: { ".mg": "text" },
    logLevel: "warning",
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

export async function bundlePage() {
  const [worker, style] = await Promise.all([bundle("page/compiler/worker.ts"), bundle("page/style.css")]);
  const script = await bundle("page/main.ts", { WORKER_SOURCE: JSON.stringify(worker.text) });
  // esbuild escapes `</script`, but not this, after which a browser may read past the script's end.
  if (script.text.includes("<!--")) throw new Error("the page's script holds '<!--'");
  const licences = licencesOf(folder, [...worker.inputs, ...script.inputs]);
  const parts = {
    "<!-- style -->": `<style>${style.text}</style>`,
    "<!-- script -->": `<script>${script.text}</script>`,
    "<!-- licences -->": licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    '"{{bundle}}"': "{{bundle}}",
  };
  const frame = readFileSync(join(folder, "page/index.html"), "utf8");
  const page = frame.replace(
    new RegExp(Object.keys(parts).join("|").replace(/[{}]/g, "\\$&"), "g"),
    (gap) => parts[gap],
  );
  writeFileSync(join(folder, "dist/explore.html"), page);
}

// Builds the page of `mgc explore` as one file, with a gap for the program.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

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
    loader: { ".mg": "text" },
    logLevel: "warning",
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

/** Each licence once, under the names of the bundled packages that have it. */
function licencesOf(inputs) {
  const names = new Map();
  for (const path of new Set(inputs.flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []))) {
    const home = resolve(folder, path);
    const file = readdirSync(home).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${path} has no licence file`);
    const text = readFileSync(join(home, file), "utf8").trim();
    names.set(text, [...(names.get(text) ?? []), path.split("node_modules/").at(-1)]);
  }
  return [...names].map(([text, packages]) => `== ${packages.join(", ")}\n\n${text}`).join("\n\n");
}

export async function bundlePage() {
  const [worker, style] = await Promise.all([bundle("page/compiler/worker.ts"), bundle("page/style.css")]);
  const script = await bundle("page/main.ts", { WORKER_SOURCE: JSON.stringify(worker.text) });
  // esbuild escapes `</script`, but not this, after which a browser may read past the script's end.
  if (script.text.includes("<!--")) throw new Error("the page's script holds '<!--'");
  const licences = licencesOf([...worker.inputs, ...script.inputs]);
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

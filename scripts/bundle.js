// Bundles each named tool (all by default) and compiles it to bytecode, which keeps its start-up near Node's own.
// A name that is a package's also builds the modules that the package exports.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { bundleLibrary } from "./bundle-library.js";
import { bundlePage } from "./bundle-page.js";
import { licencesOf } from "./licences.js";
import { PACKAGES, SOURCE_CONDITION } from "./workspace-packages.js";

const TOOLS = ["mgfront", "mg-opt", "mg-translate", "mgc", "mg-run", "mg-reduce", "language-server"];
/** The tools that another's package ships. */
const PACKAGE_OF = { "mg-run": "mg-opt", "mg-reduce": "mg-opt", "language-server": "mgfront" };
const named = process.argv.slice(2);

/** Of every function, where V8 would wait for each one's first call. */
function bytecodeOf(filename) {
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync(filename, "utf8"), { filename });
  setFlagsFromString("--lazy"); // bytecode is accepted only under the flags that it was saved with
  return script.createCachedData();
}

async function bundle(tool) {
  const folder = join(import.meta.dirname, "../packages", PACKAGE_OF[tool] ?? tool);
  const [entry, dist] = tool in PACKAGE_OF ? [`src/cli/${tool}.ts`, `dist/${tool}`] : ["src/cli.ts", "dist"];
  const outfile = join(folder, dist, "bundle.js");
  const { metafile } = await build({
    absWorkingDir: folder,
    entryPoints: [entry],
    outfile,
    bundle: true,
    metafile: true,
    conditions: [SOURCE_CONDITION, "module"],
    platform: "node",
    target: "node20",
    format: "cjs",
    banner: { js: "(function (require, module, __dirname) {" },
    footer: { js: "})" },
    define: { "import.meta.dirname": "__dirname" },
    loader: { ".mg": "text" },
    logLevel: "warning",
  });
  writeFileSync(`${outfile}.bytecode`, bytecodeOf(outfile));
  writeFileSync(`${outfile}.sha256`, createHash("sha256").update(readFileSync(outfile)).digest("hex"));
  writeFileSync(`${outfile}.licences`, licencesOf(folder, Object.keys(metafile.inputs)));
  copyFileSync(join(import.meta.dirname, "launcher.cjs"), join(folder, dist, "cli.cjs"));
  if (tool === "mgc") await bundlePage();
}

const chosen = (names) => names.filter((name) => named.length === 0 || named.includes(name));
const builds = [...chosen(TOOLS).map(bundle), ...chosen(PACKAGES).map(bundleLibrary)];
for (const { status, reason } of await Promise.allSettled(builds)) {
  if (status === "fulfilled") continue;
  if (!reason.errors) console.error(reason); // esbuild has printed its own
  process.exitCode = 1;
}

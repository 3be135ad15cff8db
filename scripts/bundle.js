// Bundles each named tool (all four by default) into one file, which keeps its start-up near Node's own.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const TOOLS = ["mgfront", "mg-opt", "mg-translate", "mgc"];
const named = process.argv.slice(2);

const bundle = (tool) =>
  build({
    absWorkingDir: fileURLToPath(new URL(`../packages/${tool}`, import.meta.url)),
    entryPoints: ["src/cli.ts"],
    outfile: "dist/cli.cjs",
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    define: { "import.meta.dirname": "__dirname" },
    logLevel: "warning",
  });

const outcomes = await Promise.allSettled((named.length > 0 ? named : TOOLS).map(bundle));
if (outcomes.some(({ status }) => status === "rejected")) process.exitCode = 1;

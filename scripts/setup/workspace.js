// Installs the npm packages and builds the bundles. When both are current, it finds that out in a few milliseconds.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, executables, giveUp, root } from "./shell.js";

const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

const names = (executables = {}) => String(Object.keys(executables).sort());

function packagesAreInstalled() {
  const record = "node_modules/.package-lock.json";
  if (!existsSync(join(root, record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([path, { version, optional, bin }]) =>
      path === "" ||
      optional ||
      (path in installed && installed[path].version === version && names(installed[path].bin) === names(bin)),
  );
}

/** The size and age of every file in these folders of each package, and of `others`. */
function stateOf(folderNames, others = []) {
  const folders = readdirSync(join(root, "packages"))
    .flatMap((name) => folderNames.map((folder) => join(root, "packages", name, folder)))
    .filter((folder) => existsSync(folder));
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .concat(others.map((file) => join(root, file)))
    .map((path) => {
      const { size, mtimeMs } = statSync(path);
      return `${path} ${size} ${mtimeMs}\n`;
    })
    .join("");
}

/** Calls `make`, unless the sources and the `product` folders are as it last left them. */
export function refresh(product, make) {
  const record = join(root, `node_modules/.last-${product}`);
  const scripts = readdirSync(join(root, "scripts")).map((name) => `scripts/${name}`);
  const sources = process.version + stateOf(["src", "page", "prelude"], ["package-lock.json", ...scripts]);
  if (existsSync(record) && readFileSync(record, "utf8") === sources + stateOf([product])) return;
  make();
  writeFileSync(record, sources + stateOf([product]));
}

export function setUpWorkspace() {
  // No package needs its scripts, and our own `prepare` would come back here.
  const install = ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  if (!packagesAreInstalled() && !attempt(install)) giveUp("the npm packages could not be installed");
  // Even a fully cached nx run takes seconds, so nx is asked only after something has changed.
  refresh("dist", () => {
    const build = [join(executables, "nx"), "run-many", "--targets=build", "--outputStyle=static"];
    if (!attempt(build)) giveUp("the build failed");
  });
}

// Installs our packages into projects outside the checkout, and uses them there with nothing of the checkout on PATH.
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { environment, output, root, shell, tempFolder, testAll } from "./support/tools.ts";

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const PACKAGES = readdirSync(join(root, "packages"));
const folderOf = (name) => join(root, "packages", name.replace("@mountain-goat/", ""));
const EXECUTABLES = PACKAGES.flatMap((name) => Object.keys(manifestIn(folderOf(name)).bin ?? {}));

const MGC_CLANG = output("sh", ["-c", "command -v clang-18"]).trim();
const outsidePath = environment.PATH.split(delimiter).filter((folder) => !folder.startsWith(`${root}/`));

/** The standard output of a script that must succeed without a word on standard error. */
function inProject(cwd, script, bin = "node_modules/.bin") {
  const PATH = [join(cwd, bin), ...outsidePath].join(delimiter);
  const { stdout, ...rest } = shell(`set -e\n${script}`, { cwd, env: { PATH, MGC_CLANG } });
  expect(rest, stdout).toEqual({ status: 0, stderr: "" });
  return stdout;
}

const tarballs = new Map();
function tarballOf(folder) {
  if (!tarballs.has(folder)) {
    const destination = tempFolder();
    output("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: folder });
    tarballs.set(folder, join(destination, readdirSync(destination)[0]));
  }
  return tarballs.get(folder);
}

function projectWith(...words) {
  const name = "it's a project";
  const files = { [`${name}/package.json`]: '{ "type": "module" }', [`${name}/p.mg`]: "print [[1, 2]] @ [[3], [4]]" };
  const cwd = join(tempFolder(files), name);
  output("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...words], { cwd });
  return cwd;
}

const stateOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${name} ${statSync(join(folder, name)).ctimeMs}`);

const PROGRAMS = `mgc run p.mg -O0
mgfront p.mg | mg-opt -O0 | mg-opt $(mgc flags --lower) | mg-translate | "$MGC_CLANG" -x ir - -x none $(mgc flags --link) -o p
./p
mgfront p.mg | mg-run
mgc explore p.mg -o p.html > /dev/null 2>&1`;

const scriptUsing = (main, ir) => `import { compile } from "${main}";
import { interpret, parseSource, runPasses } from "${main}/compiler";
import { Operation } from "${ir}";
const module = runPasses(parseSource("print 6 * 7"), "-O0");
const { total } = await compile("def total(x: tensor[?]) = sum(x)");
console.log(module instanceof Operation, interpret(module).stdout.trim(), total(new Float64Array([3, 4])));
// @ts-expect-error
export const wrong = () => runPasses("module {}", "-O0");
`;

function expectPrograms(cwd, bin) {
  expect(inProject(cwd, PROGRAMS, bin)).toBe("[[11]]\n".repeat(3));
  const versions = inProject(cwd, EXECUTABLES.map((name) => `${name} --version`).join("\n"), bin);
  expect(versions.match(/^[\w-]+/gm)).toEqual(EXECUTABLES);
}

function expectScript(cwd, main, ir) {
  writeFileSync(join(cwd, "script.js"), scriptUsing(main, ir));
  expect(inProject(cwd, "node script.js")).toBe("true 42 7\n");
}

/** With no types but the packages' own, which are checked too. */
function expectTypes(cwd, text) {
  writeFileSync(join(cwd, "typed.ts"), text);
  inProject(cwd, `'${root}/node_modules/.bin/tsc' --noEmit --strict --module nodenext --target es2023 typed.ts`);
}

function expectWholeProduct(cwd) {
  const before = stateOf(join(cwd, "node_modules"));
  expectPrograms(cwd);
  expectScript(cwd, "mountain-goat", "mountain-goat/ir");
  expectTypes(cwd, scriptUsing("mountain-goat", "mountain-goat/ir"));
  expect(stateOf(join(cwd, "node_modules"))).toEqual(before);
}

test("the tarball installs, and nothing is written in it", () => expectWholeProduct(projectWith(tarballOf(root))));

test.runIf(testAll)("the tarball installs globally", () => {
  expectPrograms(projectWith("--global", "--prefix", "global", tarballOf(root)), "global/bin");
});

test.runIf(testAll)("the git URL installs", () => {
  // A repository of the files as they are now, committed or not.
  const cwd = tempFolder();
  const files = output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  for (const file of files.split("\0").filter((each) => each && existsSync(join(root, each))))
    cpSync(join(root, file), join(cwd, file));
  inProject(cwd, "git init -qb main && git add . && git -c user.name=test -c user.email= commit -qm test");
  expectWholeProduct(projectWith(`git+file://${cwd}`));
});

function withDependencies(name) {
  const ours = Object.keys(manifestIn(folderOf(name)).dependencies ?? {}).filter((each) =>
    each.startsWith("@mountain-goat/"),
  );
  return [folderOf(name), ...ours.flatMap(withDependencies)];
}

test.runIf(testAll).for(PACKAGES)("%s installs with just its dependencies", (folder) => {
  const cwd = projectWith(...[...new Set(withDependencies(folder))].map(tarballOf));
  const { name, exports } = manifestIn(folderOf(folder));
  const installed = join(cwd, "node_modules", name);
  expect(readFileSync(join(installed, "LICENSE"), "utf8")).toBe(readFileSync(join(root, "LICENSE"), "utf8"));

  const [, language, example] = /```(sh|js)\n(.*?)```/s.exec(readFileSync(join(installed, "README.md"), "utf8"));
  writeFileSync(join(cwd, "example.js"), example);
  expect(inProject(cwd, language === "sh" ? example : "node example.js")).not.toBe("");

  const imports = Object.keys(exports).map((path, i) => `export * as entry${i} from "${join(name, path)}";\n`);
  writeFileSync(join(cwd, "imports.js"), imports.join(""));
  inProject(cwd, "node imports.js");
  expectTypes(cwd, imports.join(""));
  if (folder !== "mgc") return;
  expectPrograms(cwd);
  expectScript(cwd, name, "@mountain-goat/ir-core");
});

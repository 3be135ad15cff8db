// mgc among damaged files, full disks, closed folders, odd names and other runs of itself.
import { chmodSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { output, run, shell, tempFolder, testAll } from "../../../e2e/support/tools.ts";
import { workplace } from "./stand-ins.ts";

/** Fails on an object that it did not write, as a linker would, and takes no time. */
const QUICK_CLANG = `#!/bin/sh
cat > /dev/null
for word; do
  case $last in -o) out=$word ;; *) case $word in *.o) grep -q 'hello$' "$word" || exit 1 ;; esac ;; esac
  last=$word
done
printf '#!/bin/sh\\necho hello\\n' > "$out" && chmod +x "$out"
`;

const HELLO = { status: 0, stdout: "hello\n", stderr: "" };

function quickPlace(clang = QUICK_CLANG) {
  const place = workplace({ "p.mg": "" }, { clang });
  const cache = join(place.cwd, "cache");
  Object.assign(place.env, { MGC_CLANG: join(place.bin, "clang"), MGC_CACHE: cache });
  const fileIn = (part, name) => join(cache, part, readdirSync(join(cache, part))[0], name);
  return { ...place, cache, fileIn };
}

const SIXTEEN = 'for run in {1..16}; do (mgc run p.mg || echo "status $?") & done; wait';
const SIXTEEN_HELLOS = { ...HELLO, stdout: "hello\n".repeat(16) };

test("sixteen runs at once succeed, on an empty cache and on a damaged one", () => {
  const { shell, cache, fileIn } = quickPlace();
  expect(shell(SIXTEEN)).toEqual(SIXTEEN_HELLOS);
  for (const file of [fileIn("runtime", "mg_runtime.o"), fileIn("builds", "p.exe")]) truncateSync(file, 3);
  expect(shell(SIXTEEN)).toEqual(SIXTEEN_HELLOS);
  expect(["runtime", "builds"].map((part) => readdirSync(join(cache, part)).length)).toEqual([1, 1]);
});

test.runIf(testAll)("sixteen runs at once of the real stages succeed on an empty cache", () => {
  const cwd = tempFolder({ "p.mg": 'print "hello"' });
  expect(shell(SIXTEEN, { cwd, env: { MGC_CACHE: "cache" } })).toEqual(SIXTEEN_HELLOS);
});

const DAMAGE = {
  "cut short": (file) => truncateSync(file, 3),
  removed: (file) => rmSync(file),
  zeroed: (file) => writeFileSync(file, readFileSync(file).fill(0)),
  "no longer executable": (file) => chmodSync(file, 0o644),
  "left with no manifest": (file) => rmSync(join(dirname(file), "manifest")),
};

test.for(Object.entries(DAMAGE))("an executable and a runtime that are %s are built again", ([, damage]) => {
  const { mgc, fileIn, calls } = quickPlace();
  expect([mgc(["run", "p.mg"]), calls().length]).toEqual([HELLO, 4]);
  damage(fileIn("builds", "p.exe"));
  damage(fileIn("runtime", "mg_runtime.o"));
  expect([mgc(["run", "p.mg"]), calls().length]).toEqual([HELLO, 4]);
  expect([mgc(["run", "p.mg"]), calls().length]).toEqual([HELLO, 0]);
});

test("a read-only home is named with the way out, and what it has cached still runs", () => {
  const { cwd, env } = quickPlace();
  const HOME = tempFolder();
  // Root gives up its right to ignore permissions.
  const [command, ...args] = [...(process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : []), "mgc"];
  const atHome = { ...env, HOME, MGC_CACHE: undefined, XDG_CACHE_HOME: undefined };
  const withMode = (mode) => {
    output("chmod", ["-R", mode, HOME]);
    const outcome = run(command, [...args, "run", "p.mg"], { cwd, env: atHome });
    output("chmod", ["-R", "u+w", HOME]);
    return outcome;
  };
  const stderr = `mgc: error: cannot write in '${HOME}/.cache/mgc/runtime': permission denied; set MGC_CACHE to another folder\n`;
  expect(withMode("a-w")).toEqual({ status: 1, stdout: "", stderr });
  expect([withMode("u+w"), withMode("a-w")]).toEqual([HELLO, HELLO]);
});

test.for([
  ["mgc", QUICK_CLANG, /^mgc: error: .*no space left on device/],
  ["a stage", "#!/bin/sh\nexit 1", /^mgc: stage 5 .*failed/],
])("a full disk that stops %s is named, and nothing is left on it", ([, clang, start]) => {
  const { mgc, cache } = quickPlace(clang);
  const env = {
    FULL_FOLDER: cache,
    NODE_OPTIONS: `--require ${JSON.stringify(`${import.meta.dirname}/full-disk.cjs`)}`,
  };
  const { status, stderr } = mgc(["run", "p.mg"], { env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(start)]);
  expect(stderr).toMatch(/the disk that holds '.*cache\/runtime' is full: make room, or set MGC_CACHE.*\n$/);
  expect(readdirSync(join(cache, "runtime"))).toEqual([]);
});

test("spaces and quotes may be in every path", () => {
  const odd = `it's a "b" $c`;
  const cwd = join(
    tempFolder({ [`${odd}/${odd}.mg`]: 'import "k k.mg"\nprint k', [`${odd}/k k.mg`]: "let k = 7" }),
    odd,
  );
  const env = { odd, TMPDIR: cwd, MGC_CACHE: join(cwd, "cache") };
  const script = 'mgc build "$odd.mg" -O0 -o "$odd" && "./$odd" && mgc run "$odd.mg" -O0 -### | sh';
  expect(shell(script, { cwd, env })).toEqual({ status: 0, stdout: "7\n7\n", stderr: "" });
  const stderr = expect.stringMatching(/split the runtime's path.*set MGC_CACHE/);
  expect(run("mgc", ["flags", "--link"], { env })).toEqual({ status: 1, stdout: "", stderr });
});

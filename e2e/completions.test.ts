// Types into real shells, on a terminal that zsh's zpty provides.
import { describe, expect, test } from "vitest";
import { output, outputAsync, run, tempFolder } from "./support/tools.ts";

const folder = tempFolder({ "prog.mg": "", "prog.txt": "", "my fit.mg": "", "data/x.csv": "", "loops.mlir": "" });

/** What is typed, and the line after a Tab. */
const LINES = [
  ["mgc bu", "mgc build "],
  ["mgc run pr", "mgc run prog.mg "],
  ["mgc fmt prog.mg my", "mgc fmt prog.mg my\\ fit.mg "],
  ["mgc run prog.mg x=data/", "mgc run prog.mg x=data/x.csv "],
  ["mgc run --pri", "mgc run --print "],
  ["mgc run --print=j", "mgc run --print=json "],
  ["mgc run --keep d", "mgc run --keep data/"],
  ['mgc run --passes "--cse --canon', expect.stringMatching(/^mgc run --passes "--cse --canonicalize"? ?$/)],
  ['mgc run --passes="--cse --canon', expect.stringMatching(/^mgc run --passes=("--cse |--cse\\ )--canonicalize"? ?$/)],
  ["mg-opt --affine-loop-unroll=unroll-fa", "mg-opt --affine-loop-unroll=unroll-factor="],
  ["mg-opt --mlir-print-ir-after=cse,canon", "mg-opt --mlir-print-ir-after=cse,canonicalize "],
  ["mg-run l", "mg-run loops.mlir "],
];

// In each shell, control-T writes the line between marks and clears it.
const SHELLS = {
  bash: [
    "bash --norc --noprofile",
    `eval "$(mgc completions bash)"; show() { echo "<<""$READLINE_LINE>>"; READLINE_LINE=; }; bind -x '"\\C-t": show'`,
  ],
  zsh: [
    "zsh -f",
    `autoload -U compinit; compinit -D -u; eval "$(mgc completions zsh)"; show() { print -r "<<""$BUFFER>>"; BUFFER=; }; zle -N show; bindkey -e '^T' show`,
  ],
};

const TYPIST = `
zmodload zsh/zpty
zpty shell $1
zpty -w shell "$2; echo RE''ADY"
zpty -r shell seen '*READY*'
for line in "\${@[3,-1]}"; do
  zpty -w -n shell "$line"$'\\t\\C-t'
  zpty -r shell seen '*<<*>>*'
  print -r -- "\${\${seen##*<<}%%>>*}"
done
zpty -d shell`;

test.concurrent.for(Object.keys(SHELLS))("Tab completes in %s", async (name, { expect }) => {
  const words = ["-fc", TYPIST, "typist", ...SHELLS[name], ...LINES.map(([typed]) => typed)];
  const env = { TERM: "xterm", HISTFILE: "/dev/null", INPUTRC: "/dev/null" };
  const lines = await outputAsync("zsh", words, { cwd: folder, env });
  expect(lines.split("\n").slice(0, -1)).toEqual(LINES.map(([, completed]) => completed));
});

describe("what is offered comes from the tools' help", () => {
  const offered = (line) => output("mgc", ["__complete", line]).match(/^.*(?=\t)/gm) ?? [];

  test.for([
    ["mgc completions ", ["bash", "zsh"]],
    ["mgc run p.mg --matmul-order ", ["ijk", "ikj"]],
    ["mgc mlir --stage ", ["1", "2", "3", "4"]],
    ["mgc build --target ", ["aarch64-linux-gnu", "x86_64-linux-gnu"]],
    ["mgc build -O", ["-O0", "-O1", "-O2", "-O3"]],
    ["mgc build --emit ", ["exe", "obj", "asm", "bc", "llvm"]],
    ["mgc check --pri", []],
    ["mgfront --emit ", expect.arrayContaining(["mlir", "header", "source"])],
    ["mg-opt -p 'builtin.module(cse,symbol-d", ["symbol-dce"]],
    ["mg-opt --print-dialect-docs aff", ["affine"]],
    ["mg-translate --mlir-to", ["--mlir-to-llvmir"]],
    ["mg-reduce --tim", ["--timeout"]],
  ])("%s", ([line, words]) => expect(offered(line)).toEqual(words));
});

test("another shell is refused", () => {
  expect(run("mgc", ["completions", "fish"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bash or zsh"),
  });
});

// The page of `mgc explore`: joins the editors to the compiler, and the compiler to the views.
import type { Bundle } from "../src/explore-bundle.ts";
import { CompilerClient } from "./compiler-client.ts";
import { byId, counted, downloadLink, html, tabs } from "./dom.ts";
import type { EditorName, Graph, Problem, Program, Snapshot } from "./messages.ts";
import { CodeView } from "./views/code-view.ts";
import { Pointer } from "./views/pointer.ts";
import { type Result, ResultPane } from "./views/result-pane.ts";
import { RunPanel } from "./views/run-panel.ts";
import { quoted } from "./words.ts";

const PAUSE_IN_TYPING_MS = 120;
/** A compilation that takes longer is shown as it goes. */
const PROGRESS_MS = 400;
const MOST_PROBLEMS = 100;

const bundle: Bundle = JSON.parse(byId("bundle").textContent ?? "");
const compiler = new CompilerClient();
const level = byId<HTMLSelectElement>("level");

let levelLists: Readonly<Record<string, string>> = {};
let original: Program | undefined;
let result: Result = { steps: [], graphs: [], isEdited: false, isStale: false };
let problems: Problem[] = [];
let timer = 0;

const pointer = new Pointer((from) => {
  editors.source.paint((line) => (pointer.lines.includes(line) ? "lit" : ""));
  if (from && from !== "source") editors.source.reveal(pointer.lines.slice(0, 1));
  pane.light(from);
});

const editors: Record<EditorName, CodeView> = {
  source: new CodeView(byId("source"), {
    label: "Source",
    onEdit,
    onHover: (line) => pointer.hover("source", line ? [line] : undefined),
    onCursor: (line) => queueMicrotask(() => pointer.pin("source", [line])), // an editor cannot be painted mid-update
  }),
  stageTwo: new CodeView(byId("stageTwo"), { label: "Passes of stage 2", onEdit }),
  stageThree: new CodeView(byId("stageThree"), { label: "Passes of stage 3", onEdit }),
};

const pane = new ResultPane(bundle, pointer);

const choosePanel = tabs(byId("panels"), (name) => {
  for (const each of ["console", "passes"]) byId(each).hidden = each !== name;
});

const runPanel = new RunPanel(bundle, {
  subject(isAtSelectedStep) {
    choosePanel("console");
    // LLVM IR and assembly cannot be interpreted; the llvm dialect before them can.
    const reached = result.steps.findLast(({ stage, passes }) => stage < 4 && passes <= pane.selected.passes);
    const { passes = 0, name = "stage 1" } = (isAtSelectedStep && reached) || {};
    return { program: currentProgram(), passes, name };
  },
  onProblem: (problem) => markProblems([...problems, problem]),
});

function currentProgram(): Program {
  const { file, language, imports, cpu } = bundle;
  const [source, stageTwo, stageThree] = [editors.source.text, editors.stageTwo.text, editors.stageThree.text];
  return { file, language, imports, cpu, source, stageTwo, stageThree };
}

function setStatus(state: "busy" | "ok" | "failed", text: string): void {
  byId("status").className = state;
  byId("status").textContent = text;
}

function markProblems(all: readonly Problem[]): void {
  for (const [name, editor] of Object.entries(editors)) editor.mark(all.filter(({ place }) => place?.editor === name));
}

function listProblems(): void {
  const errorsFirst = problems.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  const entries = errorsFirst.slice(0, MOST_PROBLEMS).map(({ severity, report, place }) => {
    const entry = html("button", { class: severity }, report.trimEnd());
    entry.onclick = () => {
      if (!place) return;
      if (place.editor !== "source") choosePanel("passes");
      editors[place.editor].goTo(place.line, place.column);
    };
    return entry;
  });
  byId("problems").replaceChildren(...entries);
}

function onEdit(): void {
  compiler.stop();
  setStatus("busy", "Compiling…");
  clearTimeout(timer);
  timer = setTimeout(recompile, PAUSE_IN_TYPING_MS);
}

function recompile(): void {
  const program = currentProgram();
  original ??= program;
  const isEdited = (Object.keys(editors) as EditorName[]).some((name) => program[name] !== original?.[name]);
  if (levelLists[level.value] !== program.stageTwo) {
    level.value = Object.keys(levelLists).find((flag) => levelLists[flag] === program.stageTwo) ?? "";
  }
  const [steps, found]: [Snapshot[], Problem[]] = [[], []];
  let graphs: readonly Graph[] = [];
  const started = performance.now();
  const show = (): void => {
    const isStale = steps.length === 0;
    result = isStale ? { ...result, isEdited, isStale } : { steps: [...steps], graphs, isEdited, isStale };
    pane.show(result);
  };
  compiler.ask({ kind: "compile", program }, (reply) => {
    const elapsed = performance.now() - started;
    if (reply.kind === "problem") found.push(reply.problem);
    else if (reply.kind === "graphs") graphs = reply.graphs;
    else if (reply.kind === "snapshot") {
      steps.push(reply.snapshot);
      if ((elapsed > PROGRESS_MS || result.steps.length === 0) && pane.isReachedBy(steps)) show();
    } else if (reply.kind === "done") {
      problems = found;
      markProblems(problems);
      listProblems();
      show();
      const errors = problems.filter(({ severity }) => severity === "error").length;
      if (errors > 0) setStatus("failed", counted(errors, "error"));
      else setStatus("ok", `Compiled in ${Math.round(elapsed).toLocaleString("en")} ms`);
    }
  });
}

const help = byId<HTMLDialogElement>("help");

/** With Alt, by the key's place, since on a Mac Alt changes its character. */
const SHORTCUTS: Readonly<Record<string, () => void>> = {
  BracketLeft: () => pane.stepsView.move(-1),
  BracketRight: () => pane.stepsView.move(1),
  KeyI: () => pane.chooseView("ir"),
  KeyC: () => pane.chooseView("diff"),
  KeyG: () => pane.chooseView("graph"),
  KeyN: () => pane.goToNextLit(),
  KeyS: () => editors.source.view.focus(),
  KeyP: () => {
    choosePanel("passes");
    editors.stageTwo.view.focus();
  },
  KeyK: () => help.showModal(),
};

addEventListener("keydown", (event) => {
  const { code, key, altKey, ctrlKey, metaKey } = event;
  const shortcut = altKey && !ctrlKey && !event.defaultPrevented ? SHORTCUTS[code] : undefined;
  const action = key === "Enter" && (ctrlKey || metaKey) ? () => runPanel.toggle() : shortcut;
  if (!action) return;
  event.preventDefault();
  action();
});

byId("show-help").onclick = () => help.showModal();
byId("save").onclick = () => downloadLink(bundle.file, editors.source.text).click();
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
level.onchange = () => {
  editors.stageTwo.text = levelLists[level.value];
};

document.title = `${bundle.file} · Mountain Goat`;
byId("file").textContent = bundle.file;
editors.source.load(bundle.source, bundle.language);
editors.stageThree.load(bundle.stageThree.join("\n"), "passes");
compiler.ask({ kind: "levels", cpu: bundle.cpu }, (reply) => {
  if (reply.kind === "levels") levelLists = reply.lists;
  if (reply.kind !== "done") return;
  level.prepend(...Object.keys(levelLists).map((flag) => html("option", {}, flag)));
  editors.stageTwo.load(bundle.stageTwo.map((flag) => levelLists[flag] ?? quoted(flag)).join("\n"), "passes");
  level.value = bundle.stageTwo[0];
  recompile();
});

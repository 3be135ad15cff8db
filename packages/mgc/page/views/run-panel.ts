// Run, Stop, the arguments, the data files, and what the program prints.
import type { Bundle } from "../../src/explore-bundle.ts";
import { CompilerClient } from "../compiler-client.ts";
import { byId, downloadLink, html } from "../dom.ts";
import type { Problem, Reply, RunRequest } from "../messages.ts";
import { quoted, unquoted, WORD } from "../words.ts";

interface Surroundings {
  /** What to run, and the name of its step. */
  subject(isAtSelectedStep: boolean): Pick<RunRequest, "program" | "passes"> & { readonly name: string };
  onProblem(problem: Problem): void;
}

export class RunPanel {
  private readonly client = new CompilerClient();
  private readonly button = byId("run");
  private readonly output = byId("output");
  private readonly args = byId<HTMLInputElement>("arguments");
  private readonly files: Map<string, Uint8Array>;
  private isScrollDue = false;

  constructor(
    { data, args }: Bundle,
    private readonly surroundings: Surroundings,
  ) {
    this.files = new Map(data.map(([path, bytes]) => [path, Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
    this.args.value = args.map(quoted).join(" ");
    this.args.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && !ctrlKey && !metaKey) this.start();
    };
    this.button.onclick = () => this.toggle();
    const picker = byId<HTMLInputElement>("picker");
    byId("add-data").onclick = () => picker.click();
    picker.onchange = async () => {
      for (const file of picker.files ?? []) {
        this.files.set(file.name, new Uint8Array(await file.arrayBuffer()));
        this.write("ending", `Added ${file.name}; give it as NAME=${file.name}`);
      }
    };
  }

  toggle(): void {
    if (this.client.isBusy) this.finish("Stopped");
    else this.start();
  }

  private start(): void {
    const { name, ...subject } = this.surroundings.subject(byId<HTMLInputElement>("at-step").checked);
    const args = (this.args.value.match(WORD) ?? []).map(unquoted);
    const started = performance.now();
    this.output.replaceChildren();
    this.button.textContent = "Stop";
    this.client.ask({ kind: "run", ...subject, args, files: this.files }, (reply: Reply) => {
      if (reply.kind === "output") this.write(reply.text.startsWith("note: ") ? "ending" : reply.stream, reply.text);
      else if (reply.kind === "file") this.write("ending", "Wrote ", downloadLink(reply.path, reply.bytes.slice()));
      else if (reply.kind === "problem") {
        this.write("stderr", reply.problem.report);
        this.surroundings.onProblem(reply.problem);
      } else if (reply.kind === "done") {
        const seconds = ((performance.now() - started) / 1000).toFixed(2);
        this.finish(`Exit status ${reply.status} · interpreted after ${name} in ${seconds} s`);
      }
    });
  }

  private finish(words: string): void {
    this.client.stop();
    this.button.textContent = "Run";
    this.write("ending", words);
  }

  private write(style: string, ...content: (string | Node)[]): void {
    this.output.append(html("span", { class: style }, ...content));
    if (this.isScrollDue) return;
    this.isScrollDue = true;
    requestAnimationFrame(() => {
      this.isScrollDue = false;
      this.output.scrollTop = this.output.scrollHeight;
    });
  }
}

// A plan is data. `perform.ts` carries it out, and `script.ts` writes it as a shell script that does the same.

/** A file in the build's work folder, whose place is not known until the plan is carried out. */
export interface WorkFile {
  readonly name: string;
}

export type Word = string | WorkFile;

export interface Command {
  /** How messages name it: "stage 2 (mg-opt)". */
  readonly title: string;
  readonly words: readonly Word[];
  /** One of our own tools, which runs on this same Node and tells bad usage from bad input. */
  readonly isOurs: boolean;
  /** It may read files that its words do not name, and lists them if it is given `--depfile`. */
  readonly followsImports?: boolean;
  /** It may be slow, or want the terminal, so its messages are not held back for the cache. */
  readonly speaksAtOnce?: boolean;
}

export interface Pipe {
  readonly kind: "pipe";
  readonly commands: readonly Command[];
  readonly stdin?: WorkFile;
  readonly stdout?: WorkFile;
}

/** Compiles each file of LLVM IR in a folder, and links the objects. How many there are is known only then. */
export interface Spread {
  readonly kind: "spread";
  readonly parts: WorkFile;
  readonly clang: Command;
  readonly compileFlags: readonly Word[];
  /** They follow the objects, and can compile a lone part too. */
  readonly linkFlags: readonly Word[];
  /** How many clangs may run at once. */
  readonly jobs: number;
}

/** Saves input that can be read only once: standard input, or a named pipe. */
export interface Receive {
  readonly kind: "receive";
  readonly from: string;
  readonly read: () => Promise<Uint8Array>;
  readonly to: WorkFile;
}

/** Hands a file to the user. `-` is standard output. */
export interface Deliver {
  readonly kind: "deliver";
  readonly from: WorkFile;
  readonly to: string;
  readonly makesFolder?: boolean;
}

export interface Execute {
  readonly kind: "execute";
  readonly program: Word;
  /** As for a command. */
  readonly isOurs?: boolean;
  readonly args: readonly Word[];
  readonly env: Readonly<Record<string, string>>;
}

export type Step = Pipe | Spread | Receive | Deliver | Execute;

export interface Plan {
  /** Fills the work folder. A cached folder stands in for these steps. */
  readonly build: readonly Step[];
  readonly finish: readonly Step[];
}

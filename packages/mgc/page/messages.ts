// What passes between the page and its workers.
import type { Bundle, Listing } from "../src/explore-bundle.ts";

export type { Listing };

/** The texts that a user can edit. */
export type EditorName = "source" | "stageTwo" | "stageThree";

export type Program = Pick<Bundle, "file" | "language" | "imports" | "cpu"> & Readonly<Record<EditorName, string>>;

export interface Problem {
  readonly severity: "error" | "warning" | "info";
  /** For the mark in the editor. */
  readonly message: string;
  /** As a terminal would show it. */
  readonly report: string;
  readonly place?: {
    readonly editor: EditorName;
    readonly line: number;
    readonly column: number;
    readonly length: number;
  };
}

export interface Snapshot {
  /** The same from one compilation to the next, so that an edit keeps the selection. */
  readonly key: string;
  readonly stage: number;
  readonly name: string;
  readonly summary: string;
  /** How many passes have run. */
  readonly passes: number;
  /** Absent if the step changed nothing, or failed. */
  readonly listing?: Listing;
  readonly hasFailed?: boolean;
}

export interface GraphNode {
  readonly label: string;
  readonly type: string;
  readonly kind: "source" | "op" | "sink";
  readonly lines: readonly number[];
  /** Indices of the nodes that it reads. */
  readonly inputs: readonly number[];
  readonly group?: number;
}

export interface GraphGroup {
  readonly label: string;
  readonly isKernel: boolean;
  readonly parent?: number;
}

/** The dataflow of one function, in the order of the program. */
export interface Graph {
  readonly name: string;
  readonly nodes: readonly GraphNode[];
  readonly groups: readonly GraphGroup[];
}

export interface RunRequest {
  readonly kind: "run";
  readonly program: Program;
  /** How many passes to run first. */
  readonly passes: number;
  readonly args: readonly string[];
  readonly files: ReadonlyMap<string, Uint8Array>;
}

export type Request =
  | { readonly kind: "levels"; readonly cpu: string }
  | { readonly kind: "compile"; readonly program: Program }
  | RunRequest;

export type Reply =
  | { readonly kind: "levels"; readonly lists: Readonly<Record<string, string>> }
  | { readonly kind: "snapshot"; readonly snapshot: Snapshot }
  | { readonly kind: "graphs"; readonly graphs: readonly Graph[] }
  | { readonly kind: "problem"; readonly problem: Problem }
  | { readonly kind: "output"; readonly stream: "stdout" | "stderr"; readonly text: string }
  | { readonly kind: "file"; readonly path: string; readonly bytes: Uint8Array }
  | { readonly kind: "done"; readonly status: number };

export type Send = (reply: Reply) => void;

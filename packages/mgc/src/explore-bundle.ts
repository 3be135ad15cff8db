// What `mgc explore` puts into its page, as JSON.

/** Text, and where each of its lines came from. */
export interface Listing {
  readonly text: string;
  /** For each line, an index into `places`; -1 where no op starts. */
  readonly origins: readonly number[];
  /** Lines of the source: an op's own, and then those of the calls that it was inlined into. */
  readonly places: readonly (readonly number[])[];
  readonly ops: number;
}

export interface Bundle {
  readonly file: string;
  readonly language: "mg" | "mlir";
  readonly source: string;
  /** The text of each import, by its path. */
  readonly imports: readonly (readonly [path: string, text: string])[];
  /** The bytes of each data file in base 64, by its path. */
  readonly data: readonly (readonly [path: string, bytes: string])[];
  readonly args: readonly string[];
  readonly cpu: string;
  /** The flags of mg-opt in each stage. */
  readonly stageTwo: readonly string[];
  readonly stageThree: readonly string[];
  /** Clang's text, or why there is none. */
  readonly assembly: Listing | { readonly missing: string };
}

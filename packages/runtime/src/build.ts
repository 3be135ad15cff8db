import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The compiled runtime's files. */
export interface Runtime {
  /** One position-independent object, to link into an executable or a library along with `systemLibraries`. */
  readonly object: string;
  readonly sharedLibrary: string;
}

/** What the builder needs from its caller. */
export interface RuntimeWorkshop {
  /** Runs the C compiler, which is to keep its temporary files in `folder`. */
  compile(args: readonly string[], folder: string): Promise<void>;
  /** The folder that `fill` once filled for these same inputs and this same compiler, filled now if there is none. */
  cached(inputs: readonly string[], fill: (folder: string) => Promise<void>): Promise<string>;
}

export const systemLibraries: readonly string[] = ["-pthread", "-Wl,--as-needed", "-lm"];

// No -march: one build serves every --cpu.
const FLAGS = ["-std=c11", "-O2", "-fPIC"];

// By way of the folder of packages, so that this is also right from inside a sibling package's bundle.
const SOURCE_FOLDER = join(import.meta.dirname, "../../runtime/c");

const runtimeIn = (folder: string): Runtime => ({
  object: join(folder, "mg_runtime.o"),
  sharedLibrary: join(folder, "libmg_runtime.so"),
});

/** Compiles the runtime, unless the workshop has done so before. */
export async function buildRuntime({ compile, cached }: RuntimeWorkshop): Promise<Runtime> {
  const files = readdirSync(SOURCE_FOLDER)
    .sort()
    .map((name) => join(SOURCE_FOLDER, name));
  const inputs = [...FLAGS, ...systemLibraries, ...files.map((file) => readFileSync(file, "utf8"))];
  const fill = async (folder: string): Promise<void> => {
    const { object, sharedLibrary } = runtimeIn(folder);
    await compile([...FLAGS, "-r", ...files.filter((file) => file.endsWith(".c")), "-o", object], folder);
    await compile(["-shared", object, ...systemLibraries, "-o", sharedLibrary], folder);
  };
  return runtimeIn(await cached(inputs, fill));
}

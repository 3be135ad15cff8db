import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { readSource, ToolError } from "@mountain-goat/ir-core/tool";
import type { Importer } from "../index.ts";

/** Reads imports from the file system, and remembers which. */
export class FileImporter implements Importer {
  private readonly opened = new Set<string>();

  open(path: string, from: string): ReturnType<Importer["open"]> {
    if (/\p{Cc}/u.test(path)) return "its path holds a control character";
    const file = isAbsolute(path) ? path : this.beside(from, path);
    if (existsSync(file) && !statSync(file).isFile()) return `'${file}' is not a plain file`;
    try {
      const source = readSource(file);
      this.opened.add(file);
      return source;
    } catch (error) {
      if (error instanceof ToolError) return error.message;
      throw error;
    }
  }

  /** Standard input has a name, and no file. */
  identify(file: string): string {
    return existsSync(file) ? realpathSync.native(file) : file;
  }

  depfile(): string {
    return [...this.opened].map((file) => `${file}\n`).join("");
  }

  /** Tidying away a `..` is wrong after a symbolic link to a folder. */
  private beside(from: string, path: string): string {
    const [tidy, literal] = [join(dirname(from), path), `${dirname(from)}/${path}`];
    return existsSync(literal) && this.identify(literal) !== this.identify(tidy) ? literal : tidy;
  }
}

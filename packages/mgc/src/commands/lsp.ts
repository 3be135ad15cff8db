import { interruptibly, start } from "../processes.ts";
import { ourTool } from "../toolchain.ts";
import type { Subcommand } from "./subcommand.ts";

export const lsp: Subcommand = {
  usage: "lsp",
  summary: "Serve an editor, over the Language Server Protocol",
  options: [["--stdio", "Talk on standard input and output, as is the default"]],
  examples: ["mgc lsp"],
  async main() {
    const words = [process.execPath, ourTool("mgfront"), "--lsp"];
    process.exitCode = (await interruptibly(() => start(words, { stdio: "inherit" }).ended)).status;
  },
};

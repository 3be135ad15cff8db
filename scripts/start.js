// `npm start -- ARGS` is `mgc ARGS`, after set-up. With no arguments it runs an example.
import { join } from "node:path";
import { root } from "./setup/shell.js";
import { CLANG, setUpTool } from "./setup/tools.js";
import { setUpWorkspace } from "./setup/workspace.js";

setUpWorkspace();
setUpTool(CLANG);

process.chdir(process.env.INIT_CWD ?? "."); // npm moves to the root, and the user's paths start where the user is
if (process.argv.length === 2) process.argv.push("run", join(root, "examples/first.mg"));
await import("../packages/mgc/bin/mgc.cjs");

// Builds whatever a tarball needs and the checkout lacks. npm runs it to pack, and to install from git.
import { createRequire } from "node:module";
import { refresh, setUpWorkspace } from "./setup/workspace.js";

setUpWorkspace();
// Loaded late: TypeScript is slow to load, and may only just have been installed.
refresh("types", () => createRequire(import.meta.url)("./declarations.js").writeDeclarations());

import { join, resolve } from "node:path";

// Loaded late: most runs of a stage never come here.
const homedir = (): string => process.getBuiltinModule("node:os").homedir();

export const cacheRoot = (): string =>
  resolve(process.env.MGC_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mgc"));

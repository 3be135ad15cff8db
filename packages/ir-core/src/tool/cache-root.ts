import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const cacheRoot = (): string =>
  resolve(process.env.MGC_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "mgc"));

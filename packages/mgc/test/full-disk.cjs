// Preloaded into mgc: the disk that holds FULL_FOLDER has room for folders and empty files only.
const fs = require("node:fs");

const { statfsSync, writeFileSync } = fs;
const isOnIt = (path) => String(path).startsWith(process.env.FULL_FOLDER);

fs.statfsSync = (path) => ({ ...statfsSync(path), ...(isOnIt(path) && { blocks: 1000, bavail: 0 }) });
fs.writeFileSync = (path, ...rest) => writeFileSync(isOnIt(path) ? "/dev/full" : path, ...rest);

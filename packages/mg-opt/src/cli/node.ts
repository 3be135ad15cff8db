// What a script shares with the executables. The package's main entry runs in a browser too, and this does not.
export { stepsOf } from "./command-line.ts";
export { readDataFile, writeDataFile } from "./node-host.ts";

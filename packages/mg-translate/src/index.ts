export { translateToLLVMIR } from "./translate.ts";

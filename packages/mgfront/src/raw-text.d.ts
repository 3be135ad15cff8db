/** A file's text. Vite reads the suffix, and esbuild the extension. */
declare module "*.mg?raw" {
  const text: string;
  export default text;
}

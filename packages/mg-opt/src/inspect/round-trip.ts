import {
  DiagnosticError,
  fail,
  note,
  type Operation,
  type ParseOptions,
  parseModule,
  printOp,
} from "@mountain-goat/ir-core";

const FULL = { generic: true, debugInfo: true, localScope: true };

/** Fails unless the module's text, in each form, reads back as the same module. */
export function verifyRoundTrip(module: Operation, { registry, allowUnregistered }: ParseOptions): void {
  const expected = printOp(module, FULL).split("\n");
  for (const form of ["custom", "generic"]) {
    const text = printOp(module, { generic: form === "generic", debugInfo: true });
    let actual: string[];
    try {
      actual = printOp(parseModule(text, { registry, allowUnregistered, file: `<${form} form>` }), FULL).split("\n");
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const [{ location, message }] = error.diagnostics;
      const line = location?.kind === "file" ? text.split("\n")[location.line - 1] : "";
      fail(
        module.location,
        `its ${form} form cannot be read back: ${message}`,
        note(undefined, `printed: ${line.trim()}`),
      );
    }
    const place = expected.findIndex((line, i) => line !== actual[i]);
    if (place < 0) continue;
    const [was, became] = [expected, actual].map((lines) => lines[place]?.trim());
    fail(
      module.location,
      `its ${form} form reads back as other IR`,
      note(undefined, `was: ${was}`),
      note(undefined, `became: ${became}`),
    );
  }
}

import {
  type Attribute,
  DistinctAttr,
  definePass,
  type FileLocation,
  intern,
  type Location,
  type Operation,
  sourcePosition,
  stringAttr,
  unitAttr,
  utf8Bytes,
} from "@mountain-goat/ir-core";
import { llvm } from "@mountain-goat/ir-core/dialects";

function fileNamed(path: string): llvm.DebugFile {
  const slash = path.lastIndexOf("/");
  return llvm.debugFile(utf8Bytes(path.slice(slash + 1)), slash < 0 ? "" : utf8Bytes(path.slice(0, slash) || "/"));
}

const outermostPosition = (location: Location): FileLocation | undefined =>
  location.kind === "callsite" ? outermostPosition(location.caller) : sourcePosition(location);

const within = (metadata: Attribute, location: Location): Location => ({ kind: "fused", metadata, parts: [location] });

/** Inlined code, and code from another file, needs a scope of its own: without one its line is lost or misread. */
function scopeBody(func: Operation, scope: llvm.DebugNode, ownFile: string | undefined): void {
  const blocks = new Map<string, Attribute>();
  const blockFor = (path: string): Attribute => {
    const block =
      blocks.get(path) ?? llvm.debugNode("lexical_block_file", { scope, file: fileNamed(path), discriminator: 0 });
    blocks.set(path, block);
    return block;
  };
  const scoped = (location: Location, isInlined: boolean): Location => {
    if (location.kind === "callsite")
      return { ...location, callee: scoped(location.callee, true), caller: scoped(location.caller, isInlined) };
    const file = sourcePosition(location)?.file;
    return file !== undefined && (isInlined || file !== ownFile) ? within(blockFor(file), location) : location;
  };
  const known = new Map<Location, Location>();
  for (const op of func.descendants()) {
    const location = known.get(op.location) ?? scoped(op.location, false);
    known.set(op.location, location);
    op.location = location;
  }
}

export const ensureDebugScopes = definePass({
  name: "ensure-debug-info-scope-on-llvm-func",
  summary: "Give each llvm.func a debug scope, so that its locations become a line table",
  needsModule: true,
  run(module) {
    let ids = 0;
    const newId = (): Attribute => intern(new DistinctAttr(ids++, unitAttr));
    const unitFile = fileNamed(outermostPosition(module.location)?.file ?? "<unknown>");
    const compileUnit = llvm.debugNode("compile_unit", {
      id: newId(),
      sourceLanguage: "DW_LANG_C",
      file: unitFile,
      producer: stringAttr("MLIR"),
      isOptimized: "true",
      emissionKind: "LineTablesOnly",
    });
    const type = llvm.debugNode("subroutine_type", { callingConvention: "DW_CC_normal" });
    for (const op of module.descendants()) {
      const func = llvm.Func.match(op);
      if (!func || llvm.subprogramIn(op.location)) continue;
      const position = outermostPosition(op.location);
      const [file, line] = position ? [fileNamed(position.file), position.line] : [unitFile, 1];
      const name = stringAttr(func.sym_name);
      const subprogram = llvm.debugNode("subprogram", {
        ...(!func.body.isEmpty && { id: newId(), compileUnit }),
        scope: file,
        name,
        linkageName: name,
        file,
        line: line || undefined,
        scopeLine: line || undefined,
        subprogramFlags: func.body.isEmpty ? "Optimized" : stringAttr("Definition|Optimized"),
        type,
      });
      scopeBody(op, subprogram, position?.file);
      op.location = within(subprogram, op.location);
    }
  },
});

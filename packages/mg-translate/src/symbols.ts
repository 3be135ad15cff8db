// The lines that declare or define globals and functions.
import {
  ArrayAttr,
  type Attribute,
  type Attributes,
  failOp,
  IntegerAttr,
  type Operation,
  type OpView,
  quote,
  StringAttr,
  TypeAttr,
} from "@mountain-goat/ir-core";
import type { llvm } from "@mountain-goat/ir-core/dialects";
import { asByteString, constantText, expectFit } from "./constants.ts";
import { initializerText } from "./initializer.ts";
import {
  addressSpaceText,
  alignmentText,
  conventionText,
  globalName,
  parametersText,
  phrase,
  resultText,
  typeText,
} from "./spelling.ts";

type Global = OpView<typeof llvm.Global>;
type Func = OpView<typeof llvm.Func>;

const wordSet = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** The function attributes that are keywords. LLVM takes any other as a string. */
const FUNCTION_KEYWORDS = wordSet(`alwaysinline builtin cold convergent hot inlinehint jumptable minsize mustprogress
  naked nobuiltin nocallback nocf_check noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile
  norecurse noredzone noreturn nosync nounwind null_pointer_is_valid optforfuzzing optnone optsize returns_twice
  safestack sanitize_address sanitize_hwaddress sanitize_memory sanitize_thread speculatable ssp sspreq sspstrong
  strictfp uwtable willreturn`);

const PARAMETER_KEYWORDS = wordSet(`align alignstack allocalign allocptr byref byval dereferenceable
  dereferenceable_or_null inalloca inreg nest noalias nocapture nofree nonnull noundef readnone readonly returned
  signext sret writeonly zeroext`);

function nameOf({ op, sym_name }: Global | Func): string {
  if (sym_name === "" || sym_name.includes("\0")) failOp(op, "has a name that LLVM cannot hold: empty, or with a NUL");
  return globalName(sym_name);
}

/** A symbol's place in a module that has been split. */
interface Sharing {
  /** It was local, and now other parts must see it. */
  readonly isShared?: boolean;
  /** Another part defines it. */
  readonly isBorrowed?: boolean;
}

function linkageText({ linkage, dso_local, visibility_ }: Global | Func, { isShared, isBorrowed }: Sharing): string {
  if (isShared) return "hidden";
  const isStated = isBorrowed ? linkage === "extern_weak" : linkage !== "external";
  return phrase(isStated && linkage, dso_local && "dso_local", visibility_ !== "default" && visibility_);
}

const unnamedText = ({ unnamed_addr }: Global | Func): string | undefined =>
  unnamed_addr === "none" ? undefined : unnamed_addr;

/** The global's type and value, and the alignment that this spelling of them needs. */
function contentsOf({ op, value, global_type: type, initializer, linkage }: Global): {
  text: string;
  alignment?: number;
} {
  if (initializer.first) return { text: initializerText(initializer.first) };
  if (!value) {
    const isDeclaration = linkage === "external" || linkage === "extern_weak";
    return { text: phrase(typeText(type), !isDeclaration && (linkage === "common" ? "zeroinitializer" : "undef")) };
  }
  const fitting = expectFit(op, value, type);
  return asByteString(fitting, type) ?? { text: `${typeText(type)} ${constantText(fitting, type)}` };
}

export function globalText(global: Global, sharing: Sharing): string {
  const { linkage, value, initializer, section } = global;
  const { text, alignment } = sharing.isBorrowed ? { text: typeText(global.global_type) } : contentsOf(global);
  const isDeclaration = sharing.isBorrowed
    ? linkage !== "extern_weak"
    : linkage === "external" && !value && initializer.isEmpty;
  const line = phrase(
    `${nameOf(global)} =`,
    isDeclaration && "external",
    linkageText(global, sharing),
    global.thread_local_ && "thread_local",
    unnamedText(global),
    addressSpaceText(global.addr_space).trim(),
    global.constant ? "constant" : "global",
    text,
  );
  return `${line}${section === undefined ? "" : `, section ${quote(section)}`}${alignmentText(global.alignment ?? alignment)}`;
}

function parameterAttributes(attributes: Attributes = {}): string {
  const spelled = Object.entries(attributes).map(([name, value]) => {
    const keyword = name.slice("llvm.".length);
    if (!name.startsWith("llvm.") || !PARAMETER_KEYWORDS.has(keyword)) return undefined;
    if (value instanceof TypeAttr) return `${keyword}(${typeText(value.value)})`;
    if (!(value instanceof IntegerAttr)) return keyword;
    return keyword === "align" ? `align ${value.value}` : `${keyword}(${value.value})`;
  });
  return phrase(...spelled);
}

function passthroughText(op: Operation, entry: Attribute): string {
  if (entry instanceof StringAttr) return FUNCTION_KEYWORDS.has(entry.value) ? entry.value : quote(entry.value);
  const [key, value, extra] = entry instanceof ArrayAttr ? entry.elements : [];
  if (!(key instanceof StringAttr && value instanceof StringAttr) || extra) {
    failOp(op, "expects 'passthrough' to hold strings and pairs of strings");
  }
  if (key.value === "alignstack" && /^\d+$/.test(value.value)) return `alignstack(${value.value})`;
  if (FUNCTION_KEYWORDS.has(key.value))
    failOp(op, `has a value for the LLVM attribute '${key.value}', which takes none`);
  return `${quote(key.value)}=${quote(value.value)}`;
}

const setting = (key: string, value: string | boolean | undefined): string | undefined =>
  value === undefined ? undefined : `"${key}"=${quote(String(value))}`;

function functionAttributes(func: Func): string {
  const effects = func.memory?.effects;
  return phrase(
    effects && `memory(${effects.other}, argmem: ${effects.argMem}, inaccessiblemem: ${effects.inaccessibleMem})`,
    func.always_inline && "alwaysinline",
    func.convergent && "convergent",
    func.no_inline && "noinline",
    func.no_unwind && "nounwind",
    func.optimize_none && "optnone",
    func.will_return && "willreturn",
    func.passthrough?.elements.map((entry) => passthroughText(func.op, entry)).join(" "),
    setting("target-cpu", func.target_cpu),
    setting("tune-cpu", func.tune_cpu),
    setting("unsafe-fp-math", func.unsafe_fp_math),
    setting("denormal-fp-math", func.denormal_fp_math),
    setting("denormal-fp-math-f32", func.denormal_fp_math_f32),
  );
}

/** `declare ...` or `define ...`, whose parameters are numbered from 0. */
export function functionHeader(func: Func, attachment: string | undefined, sharing: Sharing): string {
  const { function_type: type, arg_attrs, res_attrs, body, section, alignment } = func;
  const isDefined = !body.isEmpty && !sharing.isBorrowed;
  const parameters = type.inputs.map((input, i) =>
    phrase(typeText(input), parameterAttributes(arg_attrs?.[i]), isDefined && `%${i}`),
  );
  return phrase(
    isDefined ? "define" : "declare",
    !isDefined && attachment,
    linkageText(func, sharing),
    conventionText(func.CConv),
    parameterAttributes(res_attrs?.[0]),
    resultText(type.results),
    nameOf(func) + parametersText(parameters, type.isVariadic),
    unnamedText(func),
    functionAttributes(func),
    section !== undefined && `section ${quote(section)}`,
    !!alignment && `align ${alignment}`,
    func.garbageCollector !== undefined && `gc ${quote(func.garbageCollector)}`,
    isDefined && func.personality !== undefined && `personality ptr ${globalName(func.personality)}`,
    isDefined && attachment,
  );
}

// The ops that the tools promise to support: none may lack a definition, a sample or a program that runs it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { output } from "../../../../e2e/support/tools.ts";
import { read, registry, samples } from "../../../ir-core/test/support.ts";
import { LOWERING_FLAGS } from "../../../mgc/src/stages.ts";

const LISTED = {
  affine: `apply for if load max min parallel store vector_load vector_store yield`,
  arith: `addf addi addui_extended andi bitcast ceildivsi ceildivui cmpf cmpi constant divf divsi divui extf
    extsi extui floordivsi fptosi fptoui index_cast index_castui maximumf maxnumf maxsi maxui minimumf
    minnumf minsi minui mulf muli mulsi_extended mului_extended negf ori remf remsi remui select shli
    shrsi shrui sitofp subf subi truncf trunci uitofp xori`,
  builtin: `module unrealized_conversion_cast`,
  cf: `assert br cond_br switch`,
  func: `call call_indirect constant func return`,
  gpu: `alloc barrier block_dim block_id dealloc func grid_dim launch_func memcpy module module_end return
    thread_id`,
  llvm: `add alloca and ashr bitcast br call cond_br extractelement extractvalue fadd fcmp fdiv fmul fneg
    fpext fptosi fptoui fptrunc frem fsub func getelementptr icmp insertelement insertvalue inttoptr
    load lshr mul or ptrtoint return sdiv select sext shl shufflevector sitofp srem store sub switch
    trunc udiv uitofp unreachable urem xor zext`,
  "llvm.intr": `abs ceil copysign cos exp fabs floor fma fmuladd log log2 masked.load masked.store maximum maxnum
    memcpy minimum minnum pow powi round roundeven sin smax smin sqrt stackrestore stacksave trunc
    uadd.with.overflow umax umin`,
  "llvm.intr.vector.reduce": `add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor`,
  "llvm.mlir": `addressof constant global poison undef zero`,
  math: `absf absi atan2 ceil copysign cos erf exp floor fma fpowi log log2 powf round roundeven rsqrt sin
    sqrt tan tanh trunc`,
  memref: `alloc alloca cast collapse_shape copy dealloc dim expand_shape extract_aligned_pointer_as_index
    extract_strided_metadata get_global global load rank reinterpret_cast store subview`,
  scf: `condition execute_region for if index_switch parallel reduce reduce.return while yield`,
  tensor: `cast dim empty extract insert`,
  vector: `broadcast constant_mask create_mask extract extractelement fma insert insertelement load
    maskedload maskedstore print reduction shape_cast shuffle splat store transfer_read transfer_write
    transpose type_cast`,
};

const NEVER_LOWERED = /^(tensor|gpu)\./;

const listed = Object.entries(LISTED).flatMap(([prefix, names]) =>
  names.split(/\s+/).map((name) => `${prefix}.${name}`),
);

function missingFrom(texts, names) {
  const missing = new Set(names);
  for (const text of texts) read(text).walk((op) => missing.delete(op.name));
  return [...missing];
}

test("every listed op is registered", () => {
  expect(listed.filter((name) => !registry.ops.has(name))).toEqual([]);
});

test("every listed op is in a sample, whose text is compared with MLIR's", () => {
  expect(
    missingFrom(
      samples.map(({ text }) => text),
      listed,
    ),
  ).toEqual([]);
});

test("every listed op that lowers is in a program of programs.test.ts, or in what MLIR makes of one", () => {
  const folder = join(import.meta.dirname, "programs");
  const programs = readdirSync(folder)
    .filter((name) => name.endsWith(".mlir"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  const lowered = programs.map((stdin) => output("mlir-opt-19", LOWERING_FLAGS, { stdin }));
  expect(
    missingFrom(
      [...programs, ...lowered],
      listed.filter((name) => !NEVER_LOWERED.test(name)),
    ),
  ).toEqual([]);
});

// The checked interface, for C. PROG_NAME is inline, so that no name of a file and a function can displace libc's.
import { LIMITS } from "../limits.ts";
import { spellings, TAKEN_IN_C, unlessMacro } from "./names.ts";
import { checkedSymbol, type Signature, signatureText } from "./signatures.ts";

// The layouts and the codes are those of the runtime's runtime.h.
const COMMON = `#ifndef MG_TENSOR_DEFINED
#define MG_TENSOR_DEFINED
#define MG_INLINE static inline __attribute__((__unused__))

enum { MG_MAX_RANK = ${LIMITS.rank} };

/* What a function returns. Unless it is MG_OK, every result is zeroed, and there is nothing to release. */
enum { MG_OK, MG_WRONG_SHAPE, MG_CHECK_FAILED, MG_OUT_OF_MEMORY, MG_SYSTEM_ERROR };

/* Why a call failed. A function takes a pointer to one, or null. */
typedef struct mg_error {
  char message[1024];
} mg_error;

/* Element (i, j, ...) is data[i * strides[0] + j * strides[1] + ...]. An argument may have any strides, and is copied
 * unless it is dense and row-major. A result is always so, and its \`allocated\` must be handed to mg_release. */
typedef struct mg_tensor {
  double *data;
  int64_t rank;
  int64_t sizes[MG_MAX_RANK];
  int64_t strides[MG_MAX_RANK];
  double scalar; /* the value, when the rank is 0 */
  void *allocated;
} mg_tensor;

/* These describe dense, row-major data, and do not copy it. */
MG_INLINE mg_tensor mg_dense(const double *data, int64_t rank, const int64_t *sizes) {
  mg_tensor tensor = {(double *)data, rank, {0}, {0}, 0, 0};
  uint64_t stride = 1;
  for (int64_t axis = rank <= MG_MAX_RANK ? rank : 0; axis-- > 0; stride *= (uint64_t)sizes[axis]) {
    tensor.sizes[axis] = sizes[axis];
    tensor.strides[axis] = (int64_t)stride;
  }
  return tensor;
}

MG_INLINE mg_tensor mg_matrix(const double *data, int64_t rows, int64_t cols) {
  int64_t sizes[] = {rows, cols};
  return mg_dense(data, 2, sizes);
}

MG_INLINE mg_tensor mg_vector(const double *data, int64_t size) { return mg_dense(data, 1, &size); }

MG_INLINE mg_tensor mg_scalar(double value) {
  mg_tensor tensor = {0, 0, {0}, {0}, value, 0};
  return tensor;
}
#endif`;

/** The prefix keeps it from being a keyword or a macro. */
export const parameterName = (name: string): string => `arg_${name}`;

function checkedFunction(signature: Signature, spelling: string, others: ReadonlySet<string>): string {
  const { parameters, results } = signature;
  const outputs = results.map(({ length }, i) => ({ name: results.length > 1 ? `result${i}` : "result", length }));
  const inputs = parameters.map(({ name, shape: { length } }) => ({ name: parameterName(name), length }));
  const type = (rank: number): string => (rank === 0 ? "double" : "mg_tensor");
  const declared = [
    ...outputs.map(({ name, length }) => `${type(length)} *${name}`),
    ...inputs.map(({ name, length }) => `${type(length)} ${name}`),
    "mg_error *error",
  ];
  const args = inputs.map(({ name, length }) => (length === 0 ? `mg_scalar(${name})` : name));
  const lines = [
    `mg_tensor results[] = {${results.map(() => "mg_scalar(0)").join(", ")}};`,
    ...(args.length > 0 ? [`mg_tensor arguments[] = {${args.join(", ")}};`] : []),
    `int status = ${checkedSymbol(signature)}(results, ${args.length > 0 ? "arguments" : "0"}, error);`,
    ...outputs.map(({ name, length }, i) => `*${name} = results[${i}]${length ? "" : ".scalar"};`),
    "return status;",
  ];
  return `/* ${signatureText(signature)} */
int ${checkedSymbol(signature)}(mg_tensor *results, const mg_tensor *arguments, mg_error *error);
${unlessMacro(spelling, others, (name) => `MG_INLINE int ${name}(${declared.join(", ")}) {`)}
  ${lines.join("\n  ")}
}`;
}

export function checkedFunctions(signatures: readonly Signature[], prefix: string): string[] {
  const names = spellings(
    signatures.map(({ name }) => `${prefix}_${name}`),
    TAKEN_IN_C,
  );
  const all = new Set(names);
  return [COMMON, ...signatures.map((signature, i) => checkedFunction(signature, names[i], all))];
}

// What this language has in the place of names from Python, NumPy and PyTorch.

/** Each key lists the names, with spaces between them. */
function table(rows: Readonly<Record<string, string>>): ReadonlyMap<string, string> {
  return new Map(Object.entries(rows).flatMap(([names, advice]) => names.split(" ").map((name) => [name, advice])));
}

const FUNCTIONS = table({
  "array asarray tensor": "a literal is a tensor already: '[[1, 2], [3, 4]]'",
  "dot matmul mm": "write 'a @ b'",
  "pow power square": "a power is 'a ** b'",
  "mod fmod": "write 'a % b'",
  "len shape": "the size of an axis is 'size(a, AXIS)'",
  arange: "write 'range(n)'",
  linspace: "write 'lo + (hi - lo) * range(n) / (n - 1)'",
  identity: "write 'eye(n)'",
  full: "write 'zeros(SIZE, ...) + value'",
  ones_like: "write 'zeros_like(a) + 1'",
  "concatenate cat hstack vstack append": "write 'concat(a, b, AXIS)'",
  "flatten ravel": "write 'reshape(a, -1)'",
  "view squeeze unsqueeze expand_dims": "write 'reshape(a, SIZE, ...)'",
  "tensordot einsum": "write 'contract(a, (AXIS, ...), b, (AXIS, ...))'",
  outer: "write 'contract(a, (), b, ())'",
  "clip clamp": "write 'minimum(maximum(a, lo), hi)'",
  ceil: "write '-floor(-a)'",
  int: "write 'floor(a)'",
  tan: "write 'sin(a) / cos(a)'",
  "ln log2 log10": "'log' is the natural logarithm; divide by 'log(base)' for another",
  arctan2: "write 'atan2(y, x)'",
  "std var": "'row_std' and 'col_std' give standard deviations",
  sort: "sort a vector with 'take(a, argsort(a))'",
  "inv inverse": "write 'solve(a, b)', or 'solve(a, eye(n))' for the inverse itself",
  eig: "'eigh' takes a symmetric matrix",
  trace: "write 'sum(a * eye(n))'",
  diag: "'eye(n) * v' makes a diagonal matrix, and 'sum(a * eye(n), 1)' reads a diagonal",
  any: "write 'max(a != 0)'",
  all: "write 'min(a != 0)'",
  isnan: "write 'a != a'",
  not: "the opposite of a condition is 'condition == 0'",
  "random uniform": "write 'rand(seed, SIZE, ...)'",
  normal: "write 'randn(seed, SIZE, ...)'",
  "shuffle permutation": "'argsort(rand(seed, n))' is a random order",
  "load loadtxt genfromtxt read_csv": "read a file with 'input NAME: tensor[n, d]'",
  "save savetxt": "write a file with 'output NAME'",
  backward: "a derivative is 'grad(loss, w)'",
  "detach stop_gradient": "write 'stop_grad(a)'",
  "copy clone": "values never change, so 'let b = a' is enough",
});

const VARIABLES = table({
  "True true": "true is 1",
  "False false": "false is 0",
  "None newaxis": "add an axis with 'reshape(a, SIZE, ...)'",
  "Inf Infinity": "write 'inf'",
  NaN: "write 'nan'",
});

export const foreignFunctionHint = (name: string): string | undefined => FUNCTIONS.get(name);
export const foreignVariableHint = (name: string): string | undefined => VARIABLES.get(name);

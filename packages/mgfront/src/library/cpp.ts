// The header's C++ part. A user's function may hide any other name, so the wrappers use only types and namespaces.
import type { Shape } from "@mountain-goat/ir-core";
import { parameterName } from "./c.ts";
import { spellings, TAKEN_IN_CPP, unlessMacro } from "./names.ts";
import { checkedSymbol, type Signature, signatureText } from "./signatures.ts";

const COMMON = `#ifndef MG_MATRIX_DEFINED
#define MG_MATRIX_DEFINED
#include <cstddef>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

namespace mg {
namespace detail {

inline mg_tensor dense(const std::vector<double> &data, const int64_t *sizes, std::size_t rank) {
  double count = 1;
  for (std::size_t axis = 0; axis < rank; axis++) {
    if (sizes[axis] < 0) throw std::invalid_argument("a size is negative");
    count *= static_cast<double>(sizes[axis]);
  }
  if (count != static_cast<double>(data.size())) throw std::invalid_argument("the data does not fit the shape");
  return mg_dense(data.data(), static_cast<int64_t>(rank), sizes);
}

inline mg_tensor dense(const std::vector<double> &data, int64_t rows, int64_t cols) {
  int64_t sizes[] = {rows, cols};
  return dense(data, sizes, 2);
}

} // namespace detail

// Rank 2, row-major. A scalar is a double, and rank 1 is a std::vector<double>.
struct Matrix {
  int64_t rows = 0, cols = 0;
  std::vector<double> data;

  Matrix() = default;
  Matrix(int64_t row_count, int64_t col_count, std::vector<double> elements)
      : rows(row_count), cols(col_count), data(std::move(elements)) {
    detail::dense(data, rows, cols);
  }

  double &operator()(int64_t i, int64_t j) { return data[static_cast<std::size_t>(i * cols + j)]; }
  double operator()(int64_t i, int64_t j) const { return data[static_cast<std::size_t>(i * cols + j)]; }
};

// Rank 3 and up, row-major.
struct Tensor {
  std::vector<int64_t> shape;
  std::vector<double> data;

  template <typename... Indices> double &operator()(Indices... indices) { return data[place(indices...)]; }
  template <typename... Indices> double operator()(Indices... indices) const { return data[place(indices...)]; }

private:
  template <typename... Indices> std::size_t place(Indices... indices) const {
    std::size_t total = 0, axis = 0;
    ((total = total * static_cast<std::size_t>(shape[axis++]) + static_cast<std::size_t>(indices)), ...);
    return total;
  }
};

namespace detail {

inline mg_tensor view(double a) { return mg_scalar(a); }
inline mg_tensor view(const std::vector<double> &a) { return mg_vector(a.data(), static_cast<int64_t>(a.size())); }
inline mg_tensor view(const Matrix &a) { return dense(a.data, a.rows, a.cols); }
inline mg_tensor view(const Tensor &a) { return dense(a.data, a.shape.data(), a.shape.size()); }

// Makes a call, and holds its results until they have been copied out.
template <std::size_t count> class Call {
  mg_tensor results[count];

public:
  Call(int (*function)(mg_tensor *, const mg_tensor *, mg_error *), std::initializer_list<mg_tensor> arguments) {
    mg_error error;
    switch (function(results, arguments.begin(), &error)) {
    case MG_OK: return;
    case MG_WRONG_SHAPE: throw std::invalid_argument(error.message);
    case MG_OUT_OF_MEMORY: throw std::bad_alloc();
    default: throw std::runtime_error(error.message);
    }
  }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() {
    for (const mg_tensor &result : results) mg_release(result.allocated);
  }

  double scalar(int i) const { return results[i].scalar; }
  std::vector<double> vector(int i) const {
    const double *data = results[i].data;
    int64_t size = 1;
    for (int64_t axis = 0; axis < results[i].rank; axis++) size *= results[i].sizes[axis];
    return std::vector<double>(data, data + size);
  }
  Matrix matrix(int i) const { return Matrix(results[i].sizes[0], results[i].sizes[1], vector(i)); }
  Tensor tensor(int i) const {
    return Tensor{std::vector<int64_t>(results[i].sizes, results[i].sizes + results[i].rank), vector(i)};
  }
};

} // namespace detail
} // namespace mg
#endif`;

const OPENING = `// A wrong shape throws std::invalid_argument, a lack of memory std::bad_alloc,
// and any other failure std::runtime_error.
namespace mg {`;

/** By rank. `getter` is a member of `detail::Call`. */
const KINDS = [
  { type: "double", getter: "scalar" },
  { type: "std::vector<double>", getter: "vector" },
  { type: "Matrix", getter: "matrix" },
  { type: "Tensor", getter: "tensor" },
] as const;

const kindOf = ({ length }: Shape) => KINDS[Math.min(length, KINDS.length - 1)];

function wrapper(signature: Signature, spelling: string, others: ReadonlySet<string>): string {
  const { parameters, results } = signature;
  const declared = parameters.map(
    ({ name, shape }) => `${shape.length === 0 ? "double " : `const ${kindOf(shape).type} &`}${parameterName(name)}`,
  );
  const args = parameters.map(({ name }) => `detail::view(${parameterName(name)})`);
  const types = results.map((shape) => kindOf(shape).type).join(", ");
  const values = results.map((shape, i) => `call.${kindOf(shape).getter}(${i})`).join(", ");
  const [type, value] = results.length === 1 ? [types, values] : [`std::tuple<${types}>`, `{${values}}`];
  return `// ${signatureText(signature)}
${unlessMacro(spelling, others, (name) => `inline ${type} ${name}(${declared.join(", ")}) {`)}
  detail::Call<${results.length}> call(::${checkedSymbol(signature)}, {${args.join(", ")}});
  return ${value};
}`;
}

export function cppFunctions(signatures: readonly Signature[]): string[] {
  const names = spellings(
    signatures.map(({ name }) => name),
    TAKEN_IN_CPP,
  );
  const all = new Set(names);
  return [COMMON, OPENING, ...signatures.map((signature, i) => wrapper(signature, names[i], all)), "} // namespace mg"];
}

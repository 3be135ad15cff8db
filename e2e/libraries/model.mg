def twice(a: tensor[?x?]) = a * 2
def same(a: tensor[?x?x?]) = a
def product(a: tensor[n, k], b: tensor[k, m]) = a @ b
def fixed(a: tensor[2x3]) = row_sum(a)
def scaled(k: scalar, v: tensor[?]) {
  return sum(v) * k, v * k, v
}
def tied(n: scalar, x: tensor[n], y: tensor[n]) = sum(x) + sum(y)
def answer() = 42

# These two fail while they hold memory.
def positive(a: tensor[?x?]) {
  let square = a @ transpose(a)
  assert min(a) > 0, "all must be positive"
  return square @ a
}
def huge(a: tensor[?x?], n: scalar) {
  let square = a @ transpose(a)
  return randn(sum(square), n), square
}

# Linear systems. Only for loops are used, so derivatives pass through, and each loop carries a single matrix.

# Gaussian elimination with partial pivoting. The rows of a, taken in the returned order, are L @ U.
# The returned matrix holds U, and below the diagonal L, whose own diagonal is 1.
def _lu(a: tensor[n, n], rows_of_b) {
  let order: tensor[n] = rows_of_b
  let place = range(n)
  for k in 0..n {
    let best = argmax(where(place >= k, abs(a[:, k]), -1))
    let pivot_row, pivot_place = a[best], order[best]
    assert pivot_row[k] != 0, "solve: the matrix is singular"
    let a[best] = a[k]
    let a[k] = pivot_row
    let order[best] = order[k]
    let order[k] = pivot_place
    let column = a[:, k]
    let factors = where(place > k, column / pivot_row[k], 0)
    let a = a - reshape(factors, n, 1) * where(place > k, pivot_row, 0)
    let a[:, k] = where(place > k, factors, column)
  }
  return a, order
}

# b is a vector, or a matrix with a column for each system.
def solve(a: tensor[n, n], b) {
  let lu, order = _lu(a, range(size(b, 0)))
  let x = take(b, order)
  for i in 1..n {
    let x[i] = x[i] - lu[i, :i] @ x[:i]
  }
  for done in 0..n {
    let i = n - 1 - done
    let x[i] = (x[i] - lu[i, i + 1:] @ x[i + 1:]) / lu[i, i]
  }
  return x
}

def cholesky(a: tensor[n, n]) {
  let place = range(n)
  let lower = zeros(n, n)
  for j in 0..n {
    let column = where(place >= j, a[:, j] - lower @ lower[j], 0)
    assert column[j] > 0, "cholesky: the matrix is not positive definite"
    let root = sqrt(column[j])
    let lower[:, j] = where(place == j, root, column / root)
  }
  return lower
}

# The symmetric eigenproblem: reflections make the matrix tridiagonal, and rotations then make it diagonal.
# Each is also applied to the rows of `basis`, which end as the eigenvectors.

# Gives the diagonal, the entries beside it followed by a 0, and the basis. The entries of a are of order 1 at most.
def _tridiagonal(a: tensor[n, n]) {
  let place = range(n)
  let basis = eye(n)
  for k in 0..n - 2 {
    let tail = where(place > k, a[k], 0)
    let length = sqrt(tail @ tail)
    # A shorter tail is 0 to working precision, and its squares might underflow.
    if length > 1e-100 {
      let tail[k + 1] = tail[k + 1] + where(tail[k + 1] < 0, -length, length)
      let normal = tail / sqrt(tail @ tail)
      let image = 2 * (a @ normal)
      let change = image - (normal @ image) * normal
      let a = a - (reshape(normal, n, 1) * change + reshape(change, n, 1) * normal)
      let basis = basis - reshape(2 * normal, n, 1) * (normal @ basis)
    }
  }
  let offset = place - reshape(place, n, 1)
  return sum(where(offset == 0, a, 0), -1), sum(where(offset == 1, a, 0), -1), basis
}

# The eigenvalue of [[p, e], [e, q]] that is nearer to q. With this shift the QR iteration always converges.
def _shift(p, e, q) {
  let half = (p - q) / 2
  return q - e * e / (half + where(half < 0, -1, 1) * sqrt(half * half + e * e))
}

# Implicit QR steps, each on the last block in which no entry of `beside` is negligible.
def _diagonal(values: tensor[n], beside, basis) {
  let negligible = 1e-16 * max(abs(values) + abs(beside))
  let last = n - 1
  while last > 0 {
    # The 0 at beside[-1] ends this search.
    let first = last
    while abs(beside[first - 1]) > negligible {
      let first = first - 1
    }
    if first == last {
      let last = last - 1
    } else {
      let x, bulge = values[first] - _shift(values[last - 1], beside[last - 1], values[last]), beside[first]
      for k in first..last {
        let length = sqrt(x * x + bulge * bulge)
        let c, s = x / length, bulge / length
        let beside[k - 1] = where(k > first, length, 0)
        let turn = s * (values[k + 1] - values[k]) + 2 * c * beside[k]
        let values[k] = values[k] + s * turn
        let values[k + 1] = values[k + 1] - s * turn
        let x, bulge = c * turn - beside[k], s * beside[k + 1]
        let beside[k] = x
        let beside[k + 1] = c * beside[k + 1]
        let upper, lower = basis[k], basis[k + 1]
        let basis[k] = c * upper + s * lower
        let basis[k + 1] = c * lower - s * upper
      }
    }
  }
  return values, basis
}

def eigh(a: tensor[n, n]) {
  let place = range(n)
  let a = where(reshape(place, n, 1) >= place, a, transpose(a))
  assert abs(a) < inf, "eigh: the matrix holds an infinity or a NaN"
  # Scaling by a power of two is exact, and keeps every square in range.
  let scale = 2 ** minimum(maximum(floor(log(max(abs(a))) / log(2)), -1000), 1000)
  let diagonal, beside, basis = _tridiagonal(a / scale)
  let values, basis = _diagonal(diagonal, beside, basis)
  let order = argsort(values)
  let basis = take(basis, order)
  let largest = row_sum(where(reshape(argmax(abs(basis), -1), n, 1) == place, basis, 0))
  # Adding 0 turns -0 into 0.
  return take(values, order) * scale, transpose(basis * sign(largest) + 0)
}

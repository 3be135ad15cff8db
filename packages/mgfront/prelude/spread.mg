# Measures of size and spread.

# sqrt with slope 0 at 0. The inner where keeps the infinite slope away from the 0 that the outer one passes back.
def _root(square) = where(square == 0, 0, sqrt(where(square == 0, 1, square)))

def norm(a) = _root(sum(a * a))

# The mean is taken off before squaring, which keeps the digits of data that lie far from 0.
def row_std(a) {
  let centred = a - row_mean(a)
  return _root(row_mean(centred * centred))
}

def col_std(a) {
  let centred = a - col_mean(a)
  return _root(col_mean(centred * centred))
}

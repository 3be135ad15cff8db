# A library for the callers in this folder. Each says how to build it.

# The least-squares line through points, and the root mean square of what it misses.
def fit(x: tensor[n], y: tensor[n]) {
  let dx = x - mean(x)
  let slope = sum(dx * y) / sum(dx * dx)
  let intercept = mean(y) - slope * mean(x)
  return slope, intercept, sqrt(mean((slope * x + intercept - y) ** 2))
}

# How the columns of a table vary together.
def covariance(table: tensor[n, d]) {
  let centred = table - col_mean(table)
  return transpose(centred) @ centred / (n - 1)
}

# The Adam optimiser. m and v are running means of the derivative and of its square: start both at zeros_like(w).
# step counts from 0.
def adam(w, dw, m, v, step, rate) {
  let m = 0.9 * m + 0.1 * dw
  let v = 0.999 * v + 0.001 * dw ** 2
  let direction = m / (1 - 0.9 ** (step + 1))
  let spread = sqrt(v / (1 - 0.999 ** (step + 1)))
  return w - rate * direction / (spread + 1e-8), m, v
}

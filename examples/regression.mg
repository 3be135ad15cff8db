# Fits a line to points by gradient descent. Each row of x is [1, input], so w is [intercept, slope].
def step(w: tensor[?x1], x: tensor[?x?], y: tensor[?x1]) = w - 0.2 * transpose(col_mean(x * (x @ w - y)))

# Each function takes four times the steps of the one before.
def steps4(w: tensor[?x1], x: tensor[?x?], y: tensor[?x1]) = step(step(step(step(w, x, y), x, y), x, y), x, y)
def steps16(w: tensor[?x1], x: tensor[?x?], y: tensor[?x1]) = steps4(steps4(steps4(steps4(w, x, y), x, y), x, y), x, y)

let x = [[1, -2], [1, -1], [1, 0], [1, 1], [1, 2]]
let y = [[-2.9], [-1.2], [1.1], [3.1], [4.9]]

let w = steps16([[0], [0]], x, y)
let w = steps16(w, x, y)
let w = steps16(w, x, y)
print transpose(w)

# The mean squared error that is left.
let error = x @ w - y
print col_mean(error * error)

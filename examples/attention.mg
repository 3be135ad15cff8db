# One head of causal self-attention over four tokens.
def softmax(s: tensor[?x?]) = exp(s - row_max(s)) / row_sum(exp(s - row_max(s)))

# A token may look at itself and at those before it. log turns a 0 into -inf, which softmax turns back into 0.
def causal(position: tensor[?x1]) = log(ge(position, transpose(position)))

def weights(q: tensor[?x2], k: tensor[?x2], position: tensor[?x1]) = softmax(
  q @ transpose(k) / sqrt(2) + causal(position)
)

let tokens = [[1, 0, 2], [0.5, -1, 1], [2, 1, 0], [-1, 3, 0.5]]
let queries = tokens @ [[0.2, -0.4], [0.7, 0.1], [-0.3, 0.5]]
let keys = tokens @ [[0.6, 0.3], [-0.2, 0.8], [0.4, -0.5]]
let values = tokens @ [[1, 0.5], [-1, 0.25], [0.3, 2]]

let attention = weights(queries, keys, [[0], [1], [2], [3]])
print attention
print attention @ values

# The pieces of a neural network. Each is differentiable to any order.

# exp never sees a positive number, so neither the value nor the slope overflows. abs would flatten the slope at 0.
def sigmoid(a) {
  let small = exp(where(a >= 0, -a, a))
  return where(a >= 0, 1, small) / (1 + small)
}

def gelu(a) = 0.5 * a * (1 + erf(a * sqrt(0.5)))

# Moving a whole row does not change its softmax, so no derivative need pass through the maximum.
def _below_peak(a) = a - stop_grad(row_max(a))

def softmax(a) {
  let weights = exp(_below_peak(a))
  return weights / row_sum(weights)
}

def log_softmax(a) {
  let shifted = _below_peak(a)
  return shifted - log(row_sum(exp(shifted)))
}

def layer_norm(a, gain, bias) {
  let centred = a - row_mean(a)
  return centred / sqrt(row_mean(centred * centred) + 1e-5) * gain + bias
}

# The class numbers, with a last axis of size 1 added. take checks that each is whole and less than n.
def _class_column(classes, n) {
  assert classes >= 0, "a class number must be 0 or more"
  return take(reshape(range(n), n, 1), classes)
}

def one_hot(indices, n) = _class_column(indices, n) == range(n)

def cross_entropy(logits, labels) {
  let n = size(logits, -1)
  let label_per_row = _class_column(labels, n)
  # The comparison below would stretch labels of the wrong shape. concat refuses them, and its value costs nothing.
  let _labelled = concat(logits, label_per_row, -1)
  assert size(labels) * n == size(logits), "cross_entropy needs one label for each row of logits"
  let shifted = _below_peak(logits)
  # A product with 0 in place of this where would turn a logit of -inf into NaN.
  let chosen = row_sum(where(label_per_row == range(n), shifted, 0))
  return mean(log(row_sum(exp(shifted))) - chosen)
}

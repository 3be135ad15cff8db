# A small transformer that predicts the next byte of a text.
let vocabulary, context, width, heads, layers = 256, 16, 32, 4, 2

# All the weights are rows of one matrix: an embedding for each byte and for each position, and then the layers.
let layer_rows = 12 * width
let weight_rows = vocabulary + context + layers * layer_rows

def split_heads(x: tensor[batch, time, width]) = permute(reshape(x, batch, time, heads, width / heads), 0, 2, 1, 3)

def attention(x: tensor[batch, time, width], w: tensor[4, width, width]) {
  let q, k, v = split_heads(x @ w[0]), split_heads(x @ w[1]), split_heads(x @ w[2])
  let visible = reshape(range(time), time, 1) >= reshape(range(time), 1, time)
  let shares = softmax(where(visible, q @ transpose(k) / sqrt(width / heads), -inf))
  return reshape(permute(shares @ v, 0, 2, 1, 3), batch, time, width) @ w[3]
}

def block(x, w) {
  let x = x + attention(layer_norm(x, 1, 0), reshape(w[:4 * width], 4, width, width))
  let up, down = w[4 * width:8 * width], w[8 * width:]
  return x + gelu(layer_norm(x, 1, 0) @ transpose(up)) @ down
}

# For each place in each row of bytes, the logits of the byte that follows.
def predict(bytes, weights) {
  let embeddings = weights[:vocabulary]
  let stack = reshape(weights[vocabulary + context:], layers, layer_rows, width)
  let x = take(embeddings, bytes) + weights[vocabulary:vocabulary + context]
  for layer in 0..layers {
    let x = block(x, stack[layer])
  }
  return layer_norm(x, 1, 0) @ transpose(embeddings)
}

# Continues a text, a byte at a time, with the weights that transformer-train.mg saved.
#   printf 'The goat' | od -An -v -tu1 -w1 |
#     mgc run examples/transformer-write.mg weights=weights.npy prompt=- text=- | awk '{ printf "%c", $1 }'
import "lib/transformer.mg"

input weights: tensor[weight_rows, width]
input prompt: tensor[given]
input count: scalar = 60
input temperature: scalar = 0
input seed: scalar = 0

# A place sees only those before it, so the zeros that fill the window do no harm.
let bytes = concat(prompt, zeros(count + context), 0)
for i in given..given + count {
  let start = maximum(i - context, 0)
  let logits = predict(reshape(bytes[start:start + context], 1, context), weights)[0, i - 1 - start]
  # The largest logit after adding Gumbel noise is a sample from their softmax.
  let noise = -log(-log(rand(seed * 1000000 + i, vocabulary)))
  let bytes[i] = argmax(logits + temperature * noise)
}
output text = bytes[:given + count]

# Trains a transformer language model on the bytes of a text, and saves its weights for transformer-write.mg.
#   od -An -v -tu1 -w1 examples/data/goat.txt | mgc run examples/transformer-train.mg text=- weights=weights.npy
import "lib/adam.mg"
import "lib/transformer.mg"

input text: tensor[length]
input steps: scalar = 600
input rate: scalar = 0.01

let batch = 16
assert length > context, "the text must be longer than the model's context"

let weights = 0.08 * randn(0, weight_rows, width)
let m, v = zeros_like(weights), zeros_like(weights)
for step in 0..steps {
  let starts = floor(rand(1 + step, batch, 1) * (length - context))
  let places = starts + reshape(range(context), 1, context)
  let loss = cross_entropy(predict(take(text, places), weights), take(text, places + 1))
  let weights, m, v = adam(weights, grad(loss, weights), m, v, step, rate * (1 - step / steps))
  if step % 100 == 0 or step == steps - 1 {
    print "step", step, "loss", loss
  }
}
output weights

# Trains a network with one hidden layer, by Adam on shuffled batches.
# The table's last column is the label: class numbers from 0, or words, which are read as such.
#   mgc run examples/classifier.mg table=examples/data/spirals.csv epochs=100
import "lib/adam.mg"

input table: tensor[n, columns] = "examples/data/spirals.csv"
input epochs: scalar = 100
input rate: scalar = 0.02

let hidden, batch = 32, 16

# The last row of w is the bias.
def dense(x, w) = x @ w[:-1] + w[-1]
def logits(x, w1, w2) = dense(relu(dense(x, w1)), w2)
def accuracy(x, labels, w1, w2) = mean(argmax(logits(x, w1, w2), 1) == labels)

# A random fifth of the rows is kept for the test, and has no say in the scaling.
let table = take(table, argsort(rand(0, n)))
let training = floor(0.8 * n)
let x, labels = table[:, :-1], table[:, -1]
let x = (x - col_mean(x[:training])) / (col_std(x[:training]) + 1e-12)
let classes = max(labels) + 1

let w1, w2 = randn(1, columns, hidden) / sqrt(columns), randn(2, hidden + 1, classes) / sqrt(hidden)
let m1, v1, m2, v2 = zeros_like(w1), zeros_like(w1), zeros_like(w2), zeros_like(w2)
let batches = floor(training / batch)
assert batches > 0, "the table has too few rows for one batch"

for epoch in 0..epochs {
  let order = argsort(rand(3 + epoch, training))
  for i in 0..batches {
    let chosen = order[i * batch:i * batch + batch]
    let loss = cross_entropy(logits(take(x, chosen), w1, w2), take(labels, chosen))
    let dw1, dw2 = grad(loss, w1, w2)
    let step = epoch * batches + i
    let w1, m1, v1 = adam(w1, dw1, m1, v1, step, rate)
    let w2, m2, v2 = adam(w2, dw2, m2, v2, step, rate)
  }
}

print "training accuracy", accuracy(x[:training], labels[:training], w1, w2)
print "test accuracy", accuracy(x[training:], labels[training:], w1, w2)

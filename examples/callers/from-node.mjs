// Fits a line by gradient descent: Node runs the loop, and compiled code does the arithmetic.
//   node examples/callers/from-node.mjs
import { compile } from "mountain-goat";

const { step } = await compile(`
def step(x: tensor[n, 2], y: tensor[n], w: tensor[2], rate: scalar) {
  assert rate > 0, "the rate must be positive"
  let loss = mean((x @ w - y) ** 2)
  return w - rate * grad(loss, w), loss
}`);

const x = { data: new Float64Array([0, 1, 1, 1, 2, 1, 3, 1]), shape: [4, 2] };
const y = new Float64Array([1, 3, 5, 7]);

let [w, loss] = step(x, y, new Float64Array(2), 0.1);
while (loss > 1e-12) [w, loss] = step(x, y, w, 0.1);
console.log(`y = ${w.data[0].toFixed(3)} x + ${w.data[1].toFixed(3)}`);

try {
  step(x, y, w, -1);
} catch (error) {
  console.log(`${error.name}: ${error.message}`);
}

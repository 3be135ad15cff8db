# Follows a damped pendulum by Runge-Kutta steps, then finds its damping by differentiating through the solver.
#   mgc run examples/ode.mg damping=0.3
input damping: scalar = 0.3

let steps, dt = 200, 0.05

# The state is [angle, angular speed].
def slope(state, damping) = [state[1], -sin(state[0]) - damping * state[1]]

def advance(state, damping) {
  let k1 = slope(state, damping)
  let k2 = slope(state + dt / 2 * k1, damping)
  let k3 = slope(state + dt / 2 * k2, damping)
  let k4 = slope(state + dt * k3, damping)
  return state + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
}

def angles(damping) {
  let state, path = [1, 0], zeros(steps)
  for i in 0..steps {
    let state = advance(state, damping)
    let path[i] = state[0]
  }
  return path
}

let observed = angles(damping)
print "angle after 10 seconds", observed[-1]

# Newton's method on the misfit, from a pendulum that is hardly damped.
let guess = 0.05
for attempt in 0..15 {
  let gradient = grad(mean((angles(guess) - observed) ** 2), guess)
  let guess = guess - gradient / grad(gradient, guess)
}
print "damping found", guess

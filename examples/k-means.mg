# Groups the rows of a table into k clusters.
#   mgc run examples/k-means.mg points=examples/data/clusters.csv k=3 centres=centres.csv
input points: tensor[n, d] = "examples/data/clusters.csv"
input k: scalar = 3

# From each point (a row) to each centre (a column).
def squared_distances(points: tensor[n, d], centres: tensor[k, d]) {
  return sum((reshape(points, n, 1, d) - reshape(centres, 1, k, d)) ** 2, 2)
}

# Each centre starts at the point that is farthest from the centres before it.
let centres = zeros(k, d) + points[0]
for i in 1..k {
  let centres[i] = points[argmax(min(squared_distances(points, centres), 1))]
}

# Each centre moves to the mean of its points, for as long as that brings them closer.
let spread, improving = inf, 1
while improving {
  let distances = squared_distances(points, centres)
  let members = transpose(one_hot(argmin(distances, 1), k))
  let centres = where(row_sum(members) > 0, members @ points / row_sum(members), centres)
  let total = sum(min(distances, 1))
  let spread, improving = total, total < spread
}

output centres
print "sizes", sum(one_hot(argmin(squared_distances(points, centres), 1), k), 0)
print "sum of squared distances", spread

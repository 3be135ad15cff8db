# Finds the centres of two clusters of points.

# The squared distance from each point (a row) to each centre (a column).
def distances(points: tensor[?x?], centres: tensor[?x?]) = (
  row_sum(points * points) - 2 * points @ transpose(centres) + transpose(row_sum(centres * centres))
)

# 1 at the least entry of each row, and 0 elsewhere.
def least(d: tensor[?x?]) = ge(-d, row_max(-d))

def means(members: tensor[?x?], points: tensor[?x?]) = transpose(members / col_sum(members)) @ points
def step(points: tensor[?x?], centres: tensor[?x?]) = means(least(distances(points, centres)), points)

let points = [[1, 1], [1.5, 2], [2, 0], [7, 8], [8, 6], [9, 10]]
let centres = step(points, step(points, step(points, [[0, 0], [2, 2]])))
print centres
print least(distances(points, centres))

# Ranks four web pages. Row i has a 1 for each page that page i links to.
let links = [[0, 1, 1, 0],
             [0, 0, 1, 0],
             [1, 0, 0, 0],
             [0, 0, 1, 0]]

# A reader follows a link 85% of the time, and otherwise jumps to any page.
let moves = 0.85 * links / row_sum(links) + 0.15 / 4

# Squaring doubles the number of moves. After 64, where the reader started no longer matters.
def square(m: tensor[?x?]) = m @ m
let far = square(square(square(square(square(square(moves))))))
print col_mean(far)

# Ranks four web pages. Row i has a 1 for each page that page i links to.
let links = [[0, 1, 1, 0],
             [0, 0, 1, 0],
             [1, 0, 0, 0],
             [0, 0, 1, 0]]
let pages = rows(links)

# A reader follows a link 85% of the time, and otherwise jumps to any page.
let moves = 0.85 * links / row_sum(links) + 0.15 / pages

# Readers move on until their shares of the pages settle.
let ranks = ones(pages) / pages
while norm(ranks @ moves - ranks) > 1e-12 {
  let ranks = ranks @ moves
}
print ranks

# Three days of sales at a stall: a row for each day, a column for tea, coffee and cake.
let sold = [[12, 30, 8],
            [15, 24, 11],
            [9, 36, 15]]
let prices = [[2], [3], [4.5]]

# The takings of each day: @ is the matrix product.
print sold @ prices

# Each product's share of its day, in percent. The ? fits any size.
def shares(table: tensor[?x?]) = 100 * table / row_sum(table)
print shares(sold)

# Fits a linear model to a table whose last column is the quantity to predict.
#   mgc run examples/regression.mg table=examples/data/rents.csv coefficients=fit.csv
input table: tensor[n, columns] = "examples/data/rents.csv"

# A column of ones gives the intercept, which comes last.
let x = concat(table[:, :-1], ones(n, 1), 1)
let y = table[:, -1]

# The normal equations, on columns of one scale so that units do not cost digits.
let scale = sqrt(mean(x ** 2, 0))
let gram = transpose(x / scale) @ (x / scale)
let coefficients = solve(gram, y @ (x / scale)) / scale

let squared_error = sum((y - x @ coefficients) ** 2)
let variance = squared_error / (n - columns) * sum(solve(gram, eye(columns)) * eye(columns), 1)

output coefficients
print "standard errors", sqrt(variance) / scale
print "r squared", 1 - squared_error / sum((y - mean(y)) ** 2)

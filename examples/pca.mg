# Principal components: the few directions along which a table's rows differ most.
#   mgc run examples/pca.mg table=examples/data/sensors.csv keep=2 components=components.csv
input table: tensor[n, d] = "examples/data/sensors.csv"
input keep: scalar = 2

let centred = table - col_mean(table)
let variances, directions = eigh(transpose(centred) @ centred / (n - 1))

# eigh puts the largest last, and a direction in each column.
let largest = d - 1 - range(keep)
let components = take(transpose(directions), largest)
let scores = centred @ transpose(components)

output components
print "share of the variance", take(variances, largest) / sum(variances)
print "relative error of the rebuilt table", norm(centred - scores @ components) / norm(centred)

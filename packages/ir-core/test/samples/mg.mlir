func.func @everything(%d: tensor<?x2xf64>, %n: index, %buffer: memref<2x2xf64>) {
  %a = mg.constant dense<[[1.0, 2.0], [3.0, -0.0]]> : tensor<2x2xf64>
  %0 = mg.add %a, %d : tensor<2x2xf64>, tensor<?x2xf64> -> tensor<2x2xf64>
  %1 = mg.sub %a, %a : tensor<2x2xf64>, tensor<2x2xf64> -> tensor<2x2xf64>
  %2 = mg.mul %a, %a : tensor<2x2xf64>, tensor<2x2xf64> -> tensor<2x2xf64>
  %3 = mg.div %a, %a : tensor<2x2xf64>, tensor<2x2xf64> -> tensor<2x2xf64>
  %4 = mg.ge %a, %a : tensor<2x2xf64>, tensor<2x2xf64> -> tensor<2x2xf64>
  %5 = mg.matmul %d, %a : tensor<?x2xf64>, tensor<2x2xf64> -> tensor<?x2xf64>
  %6 = mg.neg %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %7 = mg.relu %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %8 = mg.exp %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %9 = mg.sqrt %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %10 = mg.log %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %11 = mg.reduce %a {axis = 0 : i64, kind = "sum"} : tensor<2x2xf64> -> tensor<1x2xf64>
  %12 = mg.broadcast %11 sizes(%n) : tensor<1x2xf64> -> tensor<?x2xf64>
  %13 = mg.reshape %a : tensor<2x2xf64> -> tensor<4x1xf64>
  %14 = mg.transpose %d : tensor<?x2xf64> to tensor<2x?xf64>
  %15 = mg.permute %d {permutation = array<i64: 1, 0>} : tensor<?x2xf64> -> tensor<2x?xf64>
  %16 = mg.scalar %a {op = "div", reversed = false, value = 2.0 : f64} : tensor<2x2xf64> -> tensor<2x2xf64>
  mg.print %a : tensor<2x2xf64>
  mg.check_equal %n, %n, "sizes differ"
  %17 = mg.read %buffer : tensor<2x2xf64>
  %18 = mg.gram %a, %d : tensor<2x2xf64>, tensor<?x2xf64> -> tensor<2x2xf64>
  mg.write_part %11 to %buffer[%n, %n] : tensor<1x2xf64>, memref<2x2xf64>
  mg.write %17 to %buffer : tensor<2x2xf64>
  return
}

func.func @part_two(%a: tensor<2x2xf64>, %s: tensor<f64>, %n: index) {
  %abs = mg.abs %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %sign = mg.sign %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %floor = mg.floor %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %round = mg.round %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %tanh = mg.tanh %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %sin = mg.sin %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %cos = mg.cos %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %erf = mg.erf %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %argsort = mg.argsort %a : tensor<2x2xf64> -> tensor<2x2xf64>
  %pow = mg.pow %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %mod = mg.mod %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %atan2 = mg.atan2 %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %maximum = mg.maximum %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %minimum = mg.minimum %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %random = mg.random %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %and = mg.and %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %or = mg.or %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %eq = mg.eq %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %ne = mg.ne %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %lt = mg.lt %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %le = mg.le %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %gt = mg.gt %a, %s : tensor<2x2xf64>, tensor<f64> -> tensor<2x2xf64>
  %where = mg.where %a, %s, %a : tensor<2x2xf64>, tensor<f64>, tensor<2x2xf64> -> tensor<2x2xf64>
  %cumsum = mg.cumsum %a {axis = 1 : i64, reverse} : tensor<2x2xf64> -> tensor<2x2xf64>
  %i = mg.to_index %s, "an index"
  %number = mg.from_index %i
  %inside = mg.position %i in %n
  %end = mg.position bound %i in %n
  %true = mg.is_true %s
  %iota = mg.iota sizes(%n) : tensor<?xf64>
  %slice = mg.slice %a[%inside, %end] sizes(%n) : tensor<2x2xf64> -> tensor<1x?xf64>
  %update = mg.update %a[%inside, %end] = %slice : tensor<2x2xf64>, tensor<1x?xf64> -> tensor<2x2xf64>
  %take = mg.take %a[%iota] : tensor<2x2xf64>, tensor<?xf64> -> tensor<?x2xf64>
  %add_at = mg.add_at %a[%iota], %take : tensor<2x2xf64>, tensor<?xf64>, tensor<?x2xf64> -> tensor<2x2xf64>
  %variable = mg.variable %a : tensor<2x2xf64>
  %stopped = mg.stop_grad %s : tensor<f64>
  %slopes:2 = mg.grad %s wrt %variable, %number : tensor<f64> wrt tensor<2x2xf64>, tensor<f64>
  %input = mg.input "x" sizes(%n) {fallback = "x.csv", spelling = "tensor[n, 2]"} : tensor<?x2xf64>
  mg.output "y", %a : tensor<2x2xf64>
  mg.print_text "a is"
  mg.print_item %a : tensor<2x2xf64>
  mg.print_end
  mg.assert %a, "no zeros" : tensor<2x2xf64>
  mg.check_at_most %n, %i, "too many"
  return
}

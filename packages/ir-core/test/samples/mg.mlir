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
  mg.write %17 to %buffer : tensor<2x2xf64>
  return
}

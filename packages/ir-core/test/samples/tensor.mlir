func.func @tensors(%t: tensor<?x4xf32>, %u: tensor<*xf32>, %i: index, %x: f32) {
  %0 = tensor.empty() : tensor<f32>
  %1 = tensor.empty(%i, %i) : tensor<?x3x?xf32>
  %2 = tensor.cast %t : tensor<?x4xf32> to tensor<2x?xf32>
  %3 = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %4 = tensor.dim %t, %i : tensor<?x4xf32>
  %5 = tensor.dim {note} %u, %i : tensor<*xf32>
  %6 = tensor.extract %t[%i, %i] : tensor<?x4xf32>
  %7 = tensor.extract %0[] : tensor<f32>
  %8 = tensor.insert %x into %t[%i, %i] : tensor<?x4xf32>
  return
}

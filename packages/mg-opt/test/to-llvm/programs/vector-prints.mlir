// vector.print of each kind of scalar, of vectors of each rank, of punctuation and of strings.
func.func @run() {
  %true = arith.constant true
  %byte = arith.constant -3 : i8
  %odd = arith.constant -9 : i5
  %long = arith.constant -1 : i64
  %size = arith.constant -1 : index
  %half = arith.constant 0.3 : f16
  %brain = arith.constant -2.7 : bf16
  %single = arith.constant 1.0e10 : f32
  %double = arith.constant -0.0 : f64
  vector.print %true : i1
  vector.print %byte : i8
  vector.print %odd : i5
  vector.print %long : i64
  vector.print %size : index
  vector.print %half : f16
  vector.print %brain : bf16
  vector.print %single : f32
  vector.print %double : f64

  %none = arith.constant dense<2.5> : vector<f32>
  %one = arith.constant dense<7> : vector<1x1xindex>
  %bits = vector.constant_mask [2, 1] : vector<3x2xi1>
  %bytes = arith.constant dense<[0, 127, 255]> : vector<3xui8>
  %nibbles = arith.constant dense<[-8, 7, -1]> : vector<3xi4>
  %cube = arith.constant dense<[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, -12]]]> : vector<2x2x3xi32>
  vector.print %none : vector<f32>
  vector.print %one : vector<1x1xindex>
  vector.print %bits : vector<3x2xi1>
  vector.print %bytes : vector<3xui8>
  vector.print %nibbles : vector<3xi4>
  vector.print %cube : vector<2x2x3xi32>
  %turned = vector.transpose %cube, [2, 0, 1] : vector<2x2x3xi32> to vector<3x2x2xi32>
  %flat = vector.shape_cast %turned : vector<3x2x2xi32> to vector<3x4xi32>
  vector.print %flat : vector<3x4xi32>

  vector.print punctuation <open>
  vector.print %byte : i8 punctuation <comma>
  vector.print %bytes : vector<3xui8> punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print
  vector.print str "100% \"text\", "
  vector.print str ""
  vector.print str "caf\C3\A9\n"
  return
}

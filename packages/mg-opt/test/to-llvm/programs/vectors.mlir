// Every op of vector that lowers, with one axis and with two.
func.func private @show_integer(i64)
func.func private @show_float(f64)

func.func private @show_i1(%x: i1) {
  %0 = arith.extui %x : i1 to i64
  call @show_integer(%0) : (i64) -> ()
  return
}

func.func private @show_i32(%x: i32) {
  %0 = arith.extsi %x : i32 to i64
  call @show_integer(%0) : (i64) -> ()
  return
}

func.func private @show_row(%v: vector<4xf64>) {
  affine.for %i = 0 to 4 {
    %0 = vector.extractelement %v[%i : index] : vector<4xf64>
    func.call @show_float(%0) : (f64) -> ()
  }
  return
}

func.func private @show_mask(%v: vector<4xi1>) {
  affine.for %i = 0 to 4 {
    %0 = vector.extractelement %v[%i : index] : vector<4xi1>
    func.call @show_i1(%0) : (i1) -> ()
  }
  return
}

func.func private @show_rows(%m: vector<2x4xf64>) {
  %0 = vector.extract %m[0] : vector<4xf64> from vector<2x4xf64>
  %1 = vector.extract %m[1] : vector<4xf64> from vector<2x4xf64>
  call @show_row(%0) : (vector<4xf64>) -> ()
  call @show_row(%1) : (vector<4xf64>) -> ()
  return
}

func.func private @vectors(%v: vector<4xf64>, %y: f64, %i: vector<4xi32>, %j: i32, %n: index) {
  %c1 = arith.constant 1 : index
  %x = vector.extract %v[3] : f64 from vector<4xf64>
  %k = vector.extract %i[0] : i32 from vector<4xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  call @show_mask(%mask) : (vector<4xi1>) -> ()
  %w = vector.splat %x : vector<4xf64>
  %1 = vector.reduction <add>, %v : vector<4xf64> into f64
  call @show_float(%1) : (f64) -> ()
  %2 = vector.reduction <add>, %v, %y : vector<4xf64> into f64
  call @show_float(%2) : (f64) -> ()
  %3 = vector.reduction <mul>, %v : vector<4xf64> into f64
  call @show_float(%3) : (f64) -> ()
  %4 = vector.reduction <mul>, %v, %y : vector<4xf64> into f64
  call @show_float(%4) : (f64) -> ()
  %5 = vector.reduction <minnumf>, %v : vector<4xf64> into f64
  call @show_float(%5) : (f64) -> ()
  %6 = vector.reduction <minnumf>, %v, %y : vector<4xf64> into f64
  call @show_float(%6) : (f64) -> ()
  %7 = vector.reduction <maxnumf>, %v : vector<4xf64> into f64
  call @show_float(%7) : (f64) -> ()
  %8 = vector.reduction <maxnumf>, %v, %y : vector<4xf64> into f64
  call @show_float(%8) : (f64) -> ()
  %9 = vector.reduction <minimumf>, %v : vector<4xf64> into f64
  call @show_float(%9) : (f64) -> ()
  %10 = vector.reduction <minimumf>, %v, %y : vector<4xf64> into f64
  call @show_float(%10) : (f64) -> ()
  %11 = vector.reduction <maximumf>, %v : vector<4xf64> into f64
  call @show_float(%11) : (f64) -> ()
  %12 = vector.reduction <maximumf>, %v, %y : vector<4xf64> into f64
  call @show_float(%12) : (f64) -> ()
  %13 = vector.reduction <add>, %i, %j : vector<4xi32> into i32
  call @show_i32(%13) : (i32) -> ()
  %14 = vector.reduction <mul>, %i, %j : vector<4xi32> into i32
  call @show_i32(%14) : (i32) -> ()
  %15 = vector.reduction <and>, %i, %j : vector<4xi32> into i32
  call @show_i32(%15) : (i32) -> ()
  %16 = vector.reduction <or>, %i, %j : vector<4xi32> into i32
  call @show_i32(%16) : (i32) -> ()
  %17 = vector.reduction <xor>, %i, %j : vector<4xi32> into i32
  call @show_i32(%17) : (i32) -> ()
  %18 = vector.reduction <minsi>, %i, %j : vector<4xi32> into i32
  call @show_i32(%18) : (i32) -> ()
  %19 = vector.reduction <maxsi>, %i, %j : vector<4xi32> into i32
  call @show_i32(%19) : (i32) -> ()
  %20 = vector.reduction <minui>, %i, %j : vector<4xi32> into i32
  call @show_i32(%20) : (i32) -> ()
  %21 = vector.reduction <maxui>, %i, %j : vector<4xi32> into i32
  call @show_i32(%21) : (i32) -> ()
  call @show_i32(%k) : (i32) -> ()
  %22 = vector.constant_mask [3] : vector<4xi1>
  call @show_mask(%22) : (vector<4xi1>) -> ()
  %23 = vector.fma %v, %w, %v : vector<4xf64>
  call @show_row(%23) : (vector<4xf64>) -> ()
  %24 = vector.broadcast %y : f64 to vector<4xf64>
  call @show_row(%24) : (vector<4xf64>) -> ()
  %25 = arith.select %mask, %v, %w : vector<4xi1>, vector<4xf64>
  call @show_row(%25) : (vector<4xf64>) -> ()
  %26 = math.tanh %v : vector<4xf64>
  call @show_row(%26) : (vector<4xf64>) -> ()
  %27 = math.rsqrt %w : vector<4xf64>
  call @show_row(%27) : (vector<4xf64>) -> ()
  %28 = vector.insert %y, %v[%c1] : f64 into vector<4xf64>
  call @show_row(%28) : (vector<4xf64>) -> ()
  %29 = vector.insertelement %y, %v[%c1 : index] : vector<4xf64>
  call @show_row(%29) : (vector<4xf64>) -> ()
  %30 = vector.shuffle %v, %w [5, 2, 0, 0] : vector<4xf64>, vector<4xf64>
  call @show_row(%30) : (vector<4xf64>) -> ()
  %pair = vector.shuffle %v, %v [2, 1] : vector<4xf64>, vector<4xf64>
  %31 = vector.shuffle %pair, %v [1, 5, 0, 2] : vector<2xf64>, vector<4xf64>
  call @show_row(%31) : (vector<4xf64>) -> ()
  %buffer = memref.alloca() : memref<2x6xf64>
  %c0 = arith.constant 0 : index
  vector.store %w, %buffer[%c1, %c0] : memref<2x6xf64>, vector<4xf64>
  vector.store %w, %buffer[%c1, %c1] : memref<2x6xf64>, vector<4xf64>
  vector.maskedstore %buffer[%c1, %c1], %mask, %v : memref<2x6xf64>, vector<4xi1>, vector<4xf64>
  %32 = vector.load %buffer[%c1, %c0] : memref<2x6xf64>, vector<4xf64>
  call @show_row(%32) : (vector<4xf64>) -> ()
  %33 = vector.maskedload %buffer[%c1, %c0], %mask, %v : memref<2x6xf64>, vector<4xi1>, vector<4xf64> into vector<4xf64>
  call @show_row(%33) : (vector<4xf64>) -> ()
  %twice = vector.broadcast %v : vector<4xf64> to vector<2x4xf64>
  %m = vector.insert %y, %twice[1, 2] : f64 into vector<2x4xf64>
  %turned = vector.transpose %m, [1, 0] : vector<2x4xf64> to vector<4x2xf64>
  %flat = vector.shape_cast %turned : vector<4x2xf64> to vector<8xf64>
  %column = vector.shape_cast %pair : vector<2xf64> to vector<2x1xf64>
  %corner = vector.create_mask %c1, %n : vector<2x4xi1>
  %edge = vector.constant_mask [2, 1] : vector<2x4xi1>
  %table = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : vector<2x4xf64>
  %34 = vector.shape_cast %flat : vector<8xf64> to vector<2x4xf64>
  call @show_rows(%34) : (vector<2x4xf64>) -> ()
  %35 = vector.broadcast %column : vector<2x1xf64> to vector<2x4xf64>
  call @show_rows(%35) : (vector<2x4xf64>) -> ()
  %36 = vector.fma %m, %table, %m : vector<2x4xf64>
  call @show_rows(%36) : (vector<2x4xf64>) -> ()
  %37 = arith.select %corner, %m, %table : vector<2x4xi1>, vector<2x4xf64>
  call @show_rows(%37) : (vector<2x4xf64>) -> ()
  %38 = arith.select %edge, %m, %table : vector<2x4xi1>, vector<2x4xf64>
  call @show_rows(%38) : (vector<2x4xf64>) -> ()
  %39 = vector.shuffle %m, %table [3, 1] : vector<2x4xf64>, vector<2x4xf64>
  call @show_rows(%39) : (vector<2x4xf64>) -> ()
  %40 = math.absf %m : vector<2x4xf64>
  call @show_rows(%40) : (vector<2x4xf64>) -> ()
  return
}

func.func @run() {
  %v = arith.constant dense<[1.5, -2.0, 0.25, 9.0]> : vector<4xf64>
  %y = arith.constant -7.0 : f64
  %i = arith.constant dense<[7, -3, 13, 5]> : vector<4xi32>
  %j = arith.constant 21 : i32
  affine.for %n = -1 to 7 step 3 {
    func.call @vectors(%v, %y, %i, %j, %n) : (vector<4xf64>, f64, vector<4xi32>, i32, index) -> ()
  }
  return
}

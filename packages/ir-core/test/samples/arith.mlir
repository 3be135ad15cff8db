func.func @constants() {
  %1 = arith.constant 0 : index
  %2 = arith.constant -7 : index
  %3 = arith.constant 255 : i8
  %4 = arith.constant -9223372036854775808 : i64
  %5 = arith.constant true
  %6 = arith.constant false
  %7 = arith.constant 1.5 : f32
  %8 = arith.constant -0.0 : f64
  %9 = arith.constant 0x7FC00000 : f32
  %10 = arith.constant 1.0 : bf16
  %11 = arith.constant dense<[1.0, 2.5]> : vector<2xf64>
  %12 = arith.constant dense<1> : tensor<2x3xi32>
  %13 = arith.constant {note = "x"} 0 : index
  return
}

func.func @integers(%a: i32, %b: i32, %i: index, %v: vector<4xi8>, %t: tensor<?xi64>) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.muli %a, %b : i32
  %3 = arith.divsi %a, %b : i32
  %4 = arith.divui %a, %b : i32
  %5 = arith.remsi %a, %b : i32
  %6 = arith.remui %a, %b : i32
  %7 = arith.ceildivsi %a, %b : i32
  %8 = arith.ceildivui %a, %b : i32
  %9 = arith.floordivsi %a, %b : i32
  %10 = arith.andi %a, %b : i32
  %11 = arith.ori %a, %b : i32
  %12 = arith.xori %a, %b : i32
  %13 = arith.shli %a, %b : i32
  %14 = arith.shrsi %a, %b : i32
  %15 = arith.shrui %a, %b : i32
  %16 = arith.maxsi %a, %b : i32
  %17 = arith.maxui %a, %b : i32
  %18 = arith.minsi %a, %b : i32
  %19 = arith.minui %a, %b : i32
  %20 = arith.addi %i, %i overflow<nsw> : index
  %21 = arith.muli %v, %v overflow<nuw, nsw> {note} : vector<4xi8>
  %22 = arith.shli %t, %t overflow<none> : tensor<?xi64>
  %sum:2 = arith.addui_extended %v, %v : vector<4xi8>, vector<4xi1>
  %signed:2 = arith.mulsi_extended %a, %b : i32
  %unsigned:2 = arith.mului_extended %signed#0, %signed#1 : i32
  %23 = arith.cmpi eq, %a, %b : i32
  %24 = arith.cmpi ne, %a, %b : i32
  %25 = arith.cmpi slt, %a, %b : i32
  %26 = arith.cmpi sle, %a, %b : i32
  %27 = arith.cmpi sgt, %a, %b : i32
  %28 = arith.cmpi sge, %a, %b : i32
  %29 = arith.cmpi ult, %a, %b : i32
  %30 = arith.cmpi ule, %a, %b : i32
  %31 = arith.cmpi ugt, %a, %b : i32
  %32 = arith.cmpi uge, %a, %b : i32
  %33 = arith.cmpi "eq", %t, %t : tensor<?xi64>
  return
}

func.func @floats(%a: f32, %b: f32, %v: vector<4xf64>, %c: i1, %m: vector<4xi1>) {
  %0 = arith.addf %a, %b : f32
  %1 = arith.subf %a, %b : f32
  %2 = arith.mulf %a, %b : f32
  %3 = arith.divf %a, %b : f32
  %4 = arith.remf %a, %b : f32
  %5 = arith.maximumf %a, %b : f32
  %6 = arith.minimumf %a, %b : f32
  %7 = arith.maxnumf %a, %b : f32
  %8 = arith.minnumf %a, %b : f32
  %9 = arith.negf %a : f32
  %10 = arith.negf %v fastmath<fast> : vector<4xf64>
  %11 = arith.addf %a, %b fastmath<contract, reassoc> : f32
  %12 = arith.cmpf false, %a, %b : f32
  %13 = arith.cmpf oeq, %a, %b : f32
  %14 = arith.cmpf ogt, %a, %b : f32
  %15 = arith.cmpf oge, %a, %b : f32
  %16 = arith.cmpf olt, %a, %b : f32
  %17 = arith.cmpf ole, %a, %b : f32
  %18 = arith.cmpf one, %a, %b : f32
  %19 = arith.cmpf ord, %a, %b : f32
  %20 = arith.cmpf ueq, %a, %b : f32
  %21 = arith.cmpf ugt, %a, %b : f32
  %22 = arith.cmpf uge, %a, %b : f32
  %23 = arith.cmpf ult, %a, %b : f32
  %24 = arith.cmpf ule, %a, %b : f32
  %25 = arith.cmpf une, %a, %b : f32
  %26 = arith.cmpf uno, %a, %b : f32
  %27 = arith.cmpf true, %a, %b : f32
  %28 = arith.cmpf olt, %v, %v fastmath<nnan> : vector<4xf64>
  %29 = arith.select %c, %a, %b : f32
  %30 = arith.select %c, %v, %v {note} : vector<4xf64>
  %31 = arith.select %m, %v, %v : vector<4xi1>, vector<4xf64>
  return
}

func.func @casts(%a: i32, %i: index, %f: f32, %v: vector<4xf64>, %m: memref<4xi32>) {
  %0 = arith.index_cast %a : i32 to index
  %1 = arith.index_cast %m : memref<4xi32> to memref<4xindex>
  %2 = arith.index_castui %i : index to i8
  %3 = arith.extsi %a : i32 to i64
  %4 = arith.extui %a : i32 to i64
  %5 = arith.trunci %a : i32 to i1
  %6 = arith.extf %f : f32 to f64
  %7 = arith.extf %f fastmath<contract> : f32 to f64
  %8 = arith.truncf %v : vector<4xf64> to vector<4xf16>
  %9 = arith.truncf %f downward fastmath<none> : f32 to bf16
  %10 = arith.sitofp %a : i32 to f64
  %11 = arith.uitofp %a : i32 to f16
  %12 = arith.fptosi %f : f32 to i64
  %13 = arith.fptoui %v : vector<4xf64> to vector<4xi8>
  %14 = arith.bitcast %f : f32 to i32
  return
}

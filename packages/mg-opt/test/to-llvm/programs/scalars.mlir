// Every op of arith and math, on operands that no pass can see.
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

func.func private @show_f32(%x: f32) {
  %0 = arith.extf %x : f32 to f64
  call @show_float(%0) : (f64) -> ()
  return
}

func.func private @integers(%a: i32, %b: i32) {
  %1 = arith.addi %a, %b : i32
  call @show_i32(%1) : (i32) -> ()
  %2 = arith.subi %a, %b : i32
  call @show_i32(%2) : (i32) -> ()
  %3 = arith.muli %a, %b : i32
  call @show_i32(%3) : (i32) -> ()
  %4 = arith.divsi %a, %b : i32
  call @show_i32(%4) : (i32) -> ()
  %5 = arith.divui %a, %b : i32
  call @show_i32(%5) : (i32) -> ()
  %6 = arith.remsi %a, %b : i32
  call @show_i32(%6) : (i32) -> ()
  %7 = arith.remui %a, %b : i32
  call @show_i32(%7) : (i32) -> ()
  %8 = arith.ceildivsi %a, %b : i32
  call @show_i32(%8) : (i32) -> ()
  %9 = arith.ceildivui %a, %b : i32
  call @show_i32(%9) : (i32) -> ()
  %10 = arith.floordivsi %a, %b : i32
  call @show_i32(%10) : (i32) -> ()
  %11 = arith.andi %a, %b : i32
  call @show_i32(%11) : (i32) -> ()
  %12 = arith.ori %a, %b : i32
  call @show_i32(%12) : (i32) -> ()
  %13 = arith.xori %a, %b : i32
  call @show_i32(%13) : (i32) -> ()
  %14 = arith.maxsi %a, %b : i32
  call @show_i32(%14) : (i32) -> ()
  %15 = arith.maxui %a, %b : i32
  call @show_i32(%15) : (i32) -> ()
  %16 = arith.minsi %a, %b : i32
  call @show_i32(%16) : (i32) -> ()
  %17 = arith.minui %a, %b : i32
  call @show_i32(%17) : (i32) -> ()
  %count = arith.constant 3 : i32
  %18 = arith.shli %a, %count : i32
  call @show_i32(%18) : (i32) -> ()
  %19 = arith.shrsi %a, %count : i32
  call @show_i32(%19) : (i32) -> ()
  %20 = arith.shrui %a, %count : i32
  call @show_i32(%20) : (i32) -> ()
  %21 = arith.cmpi eq, %a, %b : i32
  call @show_i1(%21) : (i1) -> ()
  %22 = arith.cmpi ne, %a, %b : i32
  call @show_i1(%22) : (i1) -> ()
  %23 = arith.cmpi slt, %a, %b : i32
  call @show_i1(%23) : (i1) -> ()
  %24 = arith.cmpi sle, %a, %b : i32
  call @show_i1(%24) : (i1) -> ()
  %25 = arith.cmpi sgt, %a, %b : i32
  call @show_i1(%25) : (i1) -> ()
  %26 = arith.cmpi sge, %a, %b : i32
  call @show_i1(%26) : (i1) -> ()
  %27 = arith.cmpi ult, %a, %b : i32
  call @show_i1(%27) : (i1) -> ()
  %28 = arith.cmpi ule, %a, %b : i32
  call @show_i1(%28) : (i1) -> ()
  %29 = arith.cmpi ugt, %a, %b : i32
  call @show_i1(%29) : (i1) -> ()
  %30 = arith.cmpi uge, %a, %b : i32
  call @show_i1(%30) : (i1) -> ()
  %31 = math.absi %a : i32
  call @show_i32(%31) : (i32) -> ()
  %32 = arith.extui %a : i32 to i64
  call @show_integer(%32) : (i64) -> ()
  %33 = arith.sitofp %a : i32 to f64
  call @show_float(%33) : (f64) -> ()
  %34 = arith.uitofp %a : i32 to f32
  call @show_f32(%34) : (f32) -> ()
  %signed = arith.index_cast %a : i32 to index
  %unsigned = arith.index_castui %a : i32 to index
  %35 = arith.index_cast %signed : index to i64
  call @show_integer(%35) : (i64) -> ()
  %36 = arith.index_cast %unsigned : index to i64
  call @show_integer(%36) : (i64) -> ()
  %37 = arith.index_castui %signed : index to i32
  call @show_i32(%37) : (i32) -> ()
  %38 = arith.trunci %a : i32 to i1
  call @show_i1(%38) : (i1) -> ()
  %addui:2 = arith.addui_extended %a, %b : i32, i1
  call @show_i32(%addui#0) : (i32) -> ()
  call @show_i1(%addui#1) : (i1) -> ()
  %mulsi:2 = arith.mulsi_extended %a, %b : i32
  call @show_i32(%mulsi#0) : (i32) -> ()
  call @show_i32(%mulsi#1) : (i32) -> ()
  %mului:2 = arith.mului_extended %a, %b : i32
  call @show_i32(%mului#0) : (i32) -> ()
  call @show_i32(%mului#1) : (i32) -> ()
  return
}

func.func private @floats(%x: f64, %y: f64) {
  %1 = arith.addf %x, %y : f64
  call @show_float(%1) : (f64) -> ()
  %2 = arith.subf %x, %y : f64
  call @show_float(%2) : (f64) -> ()
  %3 = arith.mulf %x, %y : f64
  call @show_float(%3) : (f64) -> ()
  %4 = arith.divf %x, %y : f64
  call @show_float(%4) : (f64) -> ()
  %5 = arith.remf %x, %y : f64
  call @show_float(%5) : (f64) -> ()
  %6 = arith.maximumf %x, %y : f64
  call @show_float(%6) : (f64) -> ()
  %7 = arith.minimumf %x, %y : f64
  call @show_float(%7) : (f64) -> ()
  %8 = arith.maxnumf %x, %y : f64
  call @show_float(%8) : (f64) -> ()
  %9 = arith.minnumf %x, %y : f64
  call @show_float(%9) : (f64) -> ()
  %10 = math.copysign %x, %y : f64
  call @show_float(%10) : (f64) -> ()
  %11 = math.powf %x, %y : f64
  call @show_float(%11) : (f64) -> ()
  %12 = math.atan2 %x, %y : f64
  call @show_float(%12) : (f64) -> ()
  %13 = math.absf %x : f64
  call @show_float(%13) : (f64) -> ()
  %14 = math.floor %x : f64
  call @show_float(%14) : (f64) -> ()
  %15 = math.ceil %x : f64
  call @show_float(%15) : (f64) -> ()
  %16 = math.round %x : f64
  call @show_float(%16) : (f64) -> ()
  %17 = math.roundeven %x : f64
  call @show_float(%17) : (f64) -> ()
  %18 = math.trunc %x : f64
  call @show_float(%18) : (f64) -> ()
  %19 = math.sqrt %x : f64
  call @show_float(%19) : (f64) -> ()
  %20 = math.rsqrt %x : f64
  call @show_float(%20) : (f64) -> ()
  %21 = math.exp %x : f64
  call @show_float(%21) : (f64) -> ()
  %22 = math.log %x : f64
  call @show_float(%22) : (f64) -> ()
  %23 = math.log2 %x : f64
  call @show_float(%23) : (f64) -> ()
  %24 = math.sin %x : f64
  call @show_float(%24) : (f64) -> ()
  %25 = math.cos %x : f64
  call @show_float(%25) : (f64) -> ()
  %26 = math.tan %x : f64
  call @show_float(%26) : (f64) -> ()
  %27 = math.tanh %x : f64
  call @show_float(%27) : (f64) -> ()
  %28 = math.erf %x : f64
  call @show_float(%28) : (f64) -> ()
  %29 = arith.cmpf false, %x, %y : f64
  call @show_i1(%29) : (i1) -> ()
  %30 = arith.cmpf oeq, %x, %y : f64
  call @show_i1(%30) : (i1) -> ()
  %31 = arith.cmpf ogt, %x, %y : f64
  call @show_i1(%31) : (i1) -> ()
  %32 = arith.cmpf oge, %x, %y : f64
  call @show_i1(%32) : (i1) -> ()
  %33 = arith.cmpf olt, %x, %y : f64
  call @show_i1(%33) : (i1) -> ()
  %34 = arith.cmpf ole, %x, %y : f64
  call @show_i1(%34) : (i1) -> ()
  %35 = arith.cmpf one, %x, %y : f64
  call @show_i1(%35) : (i1) -> ()
  %36 = arith.cmpf ord, %x, %y : f64
  call @show_i1(%36) : (i1) -> ()
  %37 = arith.cmpf ueq, %x, %y : f64
  call @show_i1(%37) : (i1) -> ()
  %38 = arith.cmpf ugt, %x, %y : f64
  call @show_i1(%38) : (i1) -> ()
  %39 = arith.cmpf uge, %x, %y : f64
  call @show_i1(%39) : (i1) -> ()
  %40 = arith.cmpf ult, %x, %y : f64
  call @show_i1(%40) : (i1) -> ()
  %41 = arith.cmpf ule, %x, %y : f64
  call @show_i1(%41) : (i1) -> ()
  %42 = arith.cmpf une, %x, %y : f64
  call @show_i1(%42) : (i1) -> ()
  %43 = arith.cmpf uno, %x, %y : f64
  call @show_i1(%43) : (i1) -> ()
  %44 = arith.cmpf true, %x, %y : f64
  call @show_i1(%44) : (i1) -> ()
  %power = arith.constant -3 : i32
  %narrow = arith.truncf %x : f64 to f32
  %size = math.absf %x : f64
  %less = arith.cmpf olt, %x, %y : f64
  %45 = arith.negf %x : f64
  call @show_float(%45) : (f64) -> ()
  %46 = math.fma %x, %y, %x : f64
  call @show_float(%46) : (f64) -> ()
  %47 = math.fpowi %x, %power : f64, i32
  call @show_float(%47) : (f64) -> ()
  %48 = math.tanh %narrow : f32
  call @show_f32(%48) : (f32) -> ()
  %49 = arith.bitcast %narrow : f32 to i32
  call @show_i32(%49) : (i32) -> ()
  %50 = arith.fptosi %x : f64 to i64
  call @show_integer(%50) : (i64) -> ()
  %51 = arith.fptoui %size : f64 to i32
  call @show_i32(%51) : (i32) -> ()
  %52 = arith.select %less, %x, %y : f64
  call @show_float(%52) : (f64) -> ()
  return
}

func.func @run() {
  %a = arith.constant 2000000011 : i32
  %b = arith.constant -7 : i32
  %c = arith.constant -21 : i32
  %d = arith.constant 5 : i32
  call @integers(%a, %b) : (i32, i32) -> ()
  call @integers(%b, %a) : (i32, i32) -> ()
  call @integers(%c, %b) : (i32, i32) -> ()
  call @integers(%c, %d) : (i32, i32) -> ()
  call @integers(%b, %c) : (i32, i32) -> ()
  call @integers(%a, %d) : (i32, i32) -> ()
  call @integers(%d, %d) : (i32, i32) -> ()
  %x = arith.constant 2.5 : f64
  %y = arith.constant -0.3 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  call @floats(%x, %y) : (f64, f64) -> ()
  call @floats(%y, %x) : (f64, f64) -> ()
  call @floats(%x, %x) : (f64, f64) -> ()
  call @floats(%x, %nan) : (f64, f64) -> ()
  return
}

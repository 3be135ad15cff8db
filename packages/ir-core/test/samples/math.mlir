func.func @functions(%a: f32, %v: vector<4xf64>, %i: i32) {
  %0 = math.absf %a : f32
  %1 = math.floor %a : f32
  %2 = math.ceil %a : f32
  %3 = math.round %a : f32
  %4 = math.roundeven %a : f32
  %5 = math.trunc %a : f32
  %6 = math.sqrt %a : f32
  %7 = math.rsqrt %a : f32
  %8 = math.exp %a : f32
  %9 = math.log %a : f32
  %10 = math.log2 %a : f32
  %11 = math.sin %a : f32
  %12 = math.cos %a : f32
  %13 = math.tan %a : f32
  %14 = math.tanh %a : f32
  %15 = math.erf %a : f32
  %16 = math.copysign %v, %v : vector<4xf64>
  %17 = math.powf %v, %v : vector<4xf64>
  %18 = math.atan2 %v, %v : vector<4xf64>
  %19 = math.exp %v fastmath<afn> : vector<4xf64>
  %20 = math.absi %i : i32
  %21 = math.fma %a, %a, %a : f32
  %22 = math.fma %a, %a, %a fastmath<fast> : f32
  %23 = math.fpowi %a, %i : f32, i32
  return
}

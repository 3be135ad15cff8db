func.func @loops(%n: index, %x: f32) {
  affine.for %i = -2 to %n step 4 {
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%i)[%n] {
    } {note = affine_map<(d0) -> (d0 * 7)>}
  }
  %0:2 = affine.for %i = max affine_map<()[s0] -> (0, s0 - 8)>()[%n] to 10 iter_args(%a = %x, %b = %n) -> (f32, index) {
    affine.yield %a, %b : f32, index
  }
  affine.parallel (%i, %j) = (0, max(%n, symbol(%n) - 1)) to (symbol(%n), min(%n * 2, 8)) step (1, 2) {
  }
  %1 = affine.parallel (%i) = (0) to (10) reduce ("addf") -> f32 {
    affine.yield %x : f32
  } {note}
  affine.parallel () = () to () {
  }
  return
}

func.func @branches(%n: index, %x: f32) {
  affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>(%n)[%n] {
  }
  %0 = affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  } {note}
  return
}

func.func @accesses(%m: memref<?x?xf32>, %s: memref<f32>, %n: index) {
  affine.for %i = 0 to 8 {
    %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 2 - s0 * 3)>(%i)[%n]
    %1 = affine.min affine_map<(d0) -> (d0, 4)>(%i) {note}
    %2 = affine.max affine_map<()[s0, s1] -> (s0, s1 ceildiv 2)>()[%n, %n]
    %3 = affine.load %m[symbol(%n) - %i, %0 mod 3 + %i] : memref<?x?xf32>
    affine.store %3, %s[] {note} : memref<f32>
    affine.store %3, %m[0, %i] : memref<?x?xf32>
    %4 = affine.vector_load %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
    affine.vector_store %4, %m[%i + 1, -%i] : memref<?x?xf32>, vector<4xf32>
  }
  return
}

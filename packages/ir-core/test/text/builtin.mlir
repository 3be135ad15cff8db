!wide = tuple<i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>
!wider = tuple<!wide, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>
#here = loc("a.mg":1:2)
"x.types"() {a = !wider, b = tuple<>, c = tuple<complex<f16>, tuple<none, si7>>, d = vector<[4]x2x[8]xbf16>} : () -> ()
"x.types"() {a = tuple<f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, tf32, f80, f128, i0>} : () -> ()
"x.types"() {a = tuple<f32, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>} : () -> ()
"x.memrefs"() {a = memref<*xf32, "far">, b = memref<4x?xcomplex<f32>, strided<[?, 1], offset: ?>, 3>, c = tensor<2xf32, 1 : i8>} : () -> ()
"x.floats"() {a = [1.5 : f80, 0.1 : f80, 0.1 : f128, 1.0e30 : f128, 0.3 : tf32, 1000.0 : f8E4M3FN, -0.0 : f8E4M3FNUZ, 1.0e9 : f8E5M2]} : () -> ()
"x.strings"() {a = "typed" : i32, b = "plain" : none, "odd name" = "\00\n\"é", c = @a::@"b c"} : () -> ()
"x.complex"() {a = dense<[(1.0, 2.0), (3.0, -0.0)]> : tensor<2xcomplex<f32>>, b = dense<[(1, 2), (1, 2)]> : tensor<2xcomplex<i8>>,
  c = dense<"0x0102"> : tensor<3xcomplex<i8>>, d = dense<"0x01020304"> : tensor<2xcomplex<i8>>, e = dense<> : tensor<0xcomplex<f64>>, f = dense<(0, 0)> : tensor<200xcomplex<i8>>} : () -> ()
"x.dense"() {a = dense<[["a", "b"]]> : tensor<1x2x!x.string>, b = dense<["a", "a"]> : tensor<2x!x.string>, c = dense<[-4, 3]> : vector<2xi3>,
  d = dense<[true, false]> : tensor<2xi1>, e = dense<1> : tensor<0xi32>, f = dense<[[], []]> : tensor<2x0xf32>, g = dense<[1.0, 0.1]> : tensor<2xf80>,
  h = dense<[1.0, 0.1]> : tensor<2xtf32>, i = dense<[340282366920938463463374607431768211455, 0]> : tensor<2xui128>, j = dense<[0.1, 1.0e40]> : tensor<2xf32>} : () -> ()
"x.sparse"() {a = sparse<[[0, 1], [1, 2]], [1.5, 2.5]> : tensor<2x3xf32>, b = sparse<> : tensor<4xi8>, c = sparse<1, 7> : vector<2x2xi32>,
  d = sparse<[0, 2], ["a", "b"]> : tensor<3x!x.string>} : () -> ()
"x.arrays"() {a = array<i1: true, false>, b = array<f32: 0.1, 0x7F800000>, c = array<i64: -9223372036854775808>, d = array<i8>} : () -> ()
"x.resources"() {a = dense_resource<second> : tensor<2xi8>, b = dense_resource<first> : tensor<1xi8>, c = dense_resource<__elided__> : tensor<9xf32>} : () -> ()
memref.global "private" constant @weights : memref<2xi8> = dense_resource<second>
memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]>
"x.distinct"() {a = distinct[7]<42 : i32>, b = distinct[3]<42 : i32>, c = distinct[7]<42 : i32>, d = distinct[9]<>} : () -> ()
"x.locations"() {a = loc(callsite("f"(#here) at fused<"why">[#here, unknown, #here, "b.mg":3:4])), b = #here, c = loc(unknown)} : () -> ()
"x.opaque"() {a = #x<plain>, b = #x<"a > b">, c = #x.pair<(1) -> [2], {k = "}"}> : i32, d = !x<boxed<i32>>, e = !x<two words>} : () -> ()
"x.graph"() <{kept = 1 : i8}> ({
  "x.use"(%later#1) : (!x.token) -> ()
  %later:2 = "x.define"() <[1, 2]> : () -> (i1, !x.token)
}, {}) {loose} : () -> ()
{-#
  dialect_resources: { builtin: { first: "0x0100000007", unused: "0x0100000001", second: "0x010000000a0b" } },
  external_resources: { tool: { flag: true, note: "text" } }
#-}

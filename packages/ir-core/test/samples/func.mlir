func.func private @declared(i32 {test.note}, f32) -> (f32 {test.note = 1}, i1)
func.func nested @"odd name"() -> ((i32) -> i32)

func.func @defined(%a: i32, %x: f32 {test.note}) -> f32 attributes {note} {
  %0:2 = call @declared(%a, %x) : (i32, f32) -> (f32, i1)
  %f = constant @defined : (i32, f32) -> f32
  %1 = call_indirect %f(%a, %0#0) : (i32, f32) -> f32
  return %1 : f32
}

module @outer attributes {test.note = [1, 2.0, "three", @four::@five, i6, unit]} {
  %0:2 = unrealized_conversion_cast to i32, f32
  %1 = unrealized_conversion_cast %0#0, %0#1 : i32, f32 to index {note}
  module {
  }
}

func.func @branches(%c: i1, %a: i32, %x: f32, %w: i64) {
  cf.assert %c, "must \"hold\"\n"
  cf.cond_br %c, ^one(%a : i32), ^two(%a, %x : i32, f32) {note}
^one(%b: i32):
  cf.switch %b : i32, [
    default: ^none,
    -2: ^one(%a : i32),
    7: ^two(%b, %x : i32, f32),
    0x10: ^wide
  ]
^two(%d: i32, %y: f32):
  cf.br ^one(%d : i32)
^none:
  cf.switch %a : i32, [ default: ^one(%a : i32) ] {note}
^wide:
  cf.switch %w : i64, [ default: ^end, -1: ^end ]
^end:
  cf.cond_br %c, ^end, ^last
^last:
  cf.br ^last
}

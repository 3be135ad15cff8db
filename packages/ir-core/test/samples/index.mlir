func.func @indices(%a: index, %b: index, %n: i32, %u: ui8) {
  %0 = index.add %a, %b
  %1 = index.sub %a, %b
  %2 = index.mul %a, %b
  %3 = index.and %a, %b
  %4 = index.or %a, %b
  %5 = index.xor %a, %b
  %6 = index.maxs %a, %b
  %7 = index.maxu %a, %b
  %8 = index.mins %a, %b
  %9 = index.minu %a, %b
  %10 = index.shl %a, %b
  %11 = index.shrs %a, %b
  %12 = index.shru %a, %b
  %13 = index.divs %a, %b
  %14 = index.divu %a, %b
  %15 = index.rems %a, %b
  %16 = index.remu %a, %b
  %17 = index.ceildivs %a, %b
  %18 = index.ceildivu %a, %b
  %19 = index.floordivs %a, %b
  %20 = index.casts %n : i32 to index
  %21 = index.castu %a : index to ui8
  %22 = index.castu %u : ui8 to index
  %23 = index.cmp ult(%a, %b)
  %24 = index.sizeof
  %25 = index.constant -9223372036854775807
  %26 = index.bool.constant true
  return
}

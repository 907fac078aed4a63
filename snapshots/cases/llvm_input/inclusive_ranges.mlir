// The latches that rustc makes for `a..=b`, and near misses that must stay.
// lathe: opt --passes count-inclusive-loops

llvm.func @rising(%a: i64, %b: i64) {
  %true = llvm.mlir.constant(true) : i1
  llvm.br ^head(%a : i64)
^head(%i: i64):
  %done = llvm.icmp "uge" %i, %b : i64
  %more = llvm.xor %done, %true : i1
  %step = llvm.zext %more : i1 to i64
  %next = llvm.add %i, %step : i64
  %past = llvm.icmp "ugt" %next, %b : i64
  %leave = llvm.select %done, %true, %past : i1, i1
  llvm.cond_br %leave, ^end, ^head(%next : i64)
^end:
  llvm.return
}

llvm.func @falling_to_a_constant(%b: i8) {
  %least = llvm.mlir.constant(-5 : i8) : i8
  %below = llvm.mlir.constant(-6 : i8) : i8
  llvm.br ^head(%b : i8)
^head(%i: i8):
  %more = llvm.icmp "sgt" %i, %least : i8
  %step = llvm.sext %more : i1 to i8
  %next = llvm.add %i, %step : i8
  %within = llvm.icmp "sgt" %next, %below : i8
  %stay = llvm.and %within, %more : i1
  llvm.cond_br %stay, ^head(%next : i8), ^end
^end:
  llvm.return
}

llvm.func @second_test_is_strict(%a: i64, %b: i64) {
  llvm.br ^head(%a : i64)
^head(%i: i64):
  %more = llvm.icmp "ult" %i, %b : i64
  %step = llvm.zext %more : i1 to i64
  %next = llvm.add %i, %step : i64
  %within = llvm.icmp "ult" %next, %b : i64
  %stay = llvm.and %more, %within : i1
  llvm.cond_br %stay, ^head(%next : i64), ^end
^end:
  llvm.return
}

llvm.func @steps_on_another_flag(%a: i64, %b: i64) {
  llvm.br ^head(%a : i64)
^head(%i: i64):
  %more = llvm.icmp "ult" %i, %b : i64
  %other = llvm.icmp "slt" %i, %b : i64
  %step = llvm.zext %other : i1 to i64
  %next = llvm.add %i, %step : i64
  %within = llvm.icmp "ule" %next, %b : i64
  %stay = llvm.and %more, %within : i1
  llvm.cond_br %stay, ^head(%next : i64), ^end
^end:
  llvm.return
}

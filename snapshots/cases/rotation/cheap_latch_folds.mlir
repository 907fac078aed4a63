// lathe: opt --passes rotate-loops --remarks
// The step moves in front of the search's test. The loop is rotated although its latch then exits.
func.func @find(%items: !llvm.ptr, %n: i64, %wanted: i8) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^head(%zero : i64)
^head(%i: i64):
  %more = arith.cmpi ult, %i, %n : i64
  cf.cond_br %more, ^body, ^exit(%n : i64)
^body:
  %item = mem.load %items[%i : i64] : i8
  %found = arith.cmpi eq, %item, %wanted : i8
  cf.cond_br %found, ^exit(%i : i64), ^latch
^latch:
  %next = arith.addi %i, %one : i64
  cf.br ^head(%next : i64)
^exit(%position: i64):
  return %position : i64
}

// lathe: opt --passes simplify
// The second test repeats the first, `%k` never changes, `%idle` has no use, and the product is invariant.
func.func private @work(i32)

func.func @branches(%n: i32, %go: i1) {
  %zero = arith.constant 0 : i32
  cf.cond_br %go, ^again, ^end
^again:
  cf.cond_br %go, ^head(%zero, %n, %zero : i32, i32, i32), ^never
^never:
  func.call @work(%zero) : (i32) -> ()
  cf.br ^end
^head(%i: i32, %k: i32, %idle: i32):
  %square = arith.muli %k, %k : i32
  %next = arith.addi %i, %square : i32
  %busy = arith.addi %idle, %i : i32
  func.call @work(%next) : (i32) -> ()
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^head(%next, %k, %busy : i32, i32, i32), ^end
^end:
  return
}

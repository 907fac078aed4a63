// lathe: run
// The loop reads `%maybe` only where it is set. A test in front of the loop must not branch on it where it is not.
func.func @walk(%n: i32) -> i32 attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %true = arith.constant true
  %false = arith.constant false
  %undefined = llvm.mlir.poison : i32
  cf.br ^head(%zero, %true, %one : i32, i1, i32)
^head(%i: i32, %is_set: i1, %maybe: i32):
  %index = arith.select %is_set, %maybe, %zero : i32
  check.bounds %index < %five : i32 at "walk:1:1"
  %next = arith.addi %i, %one : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^head(%next, %false, %undefined : i32, i1, i32), ^exit
^exit:
  return %next : i32
}

func.func @main() {
  %three = arith.constant 3 : i32
  %trips = func.call @walk(%three) : (i32) -> i32
  vector.print %trips : i32
  return
}

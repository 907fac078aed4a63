// lathe: opt --passes rotate-loops --remarks
// The copy of the test guards the loop, and the sum leaves through both.
func.func @sum(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^head(%zero, %zero : i32, i32)
^head(%i: i32, %sum: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %total = arith.addi %sum, %i : i32
  %next = arith.addi %i, %one : i32
  cf.br ^head(%next, %total : i32, i32)
^exit:
  return %sum : i32
}

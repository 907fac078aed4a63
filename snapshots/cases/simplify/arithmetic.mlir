// lathe: opt --passes simplify
// Constants fold and go to the right, offsets add up, and a negated comparison is a comparison.
func.func @folded(%x: i8) -> (i8, i8, i1, i1, i8) {
  %a = arith.constant 100 : i8
  %b = arith.constant 3 : i8
  %zero = arith.constant 0 : i8
  %true = arith.constant true
  %wrapped = arith.muli %a, %b : i8
  %up = arith.addi %a, %x : i8
  %down = arith.subi %up, %b : i8
  %less = arith.cmpi slt, %b, %x : i8
  %not = arith.xori %less, %true : i1
  %never = arith.cmpi ult, %x, %zero : i8
  %undefined = arith.divui %a, %zero : i8
  return %wrapped, %down, %not, %never, %undefined : i8, i8, i1, i1, i8
}

func.func @table() -> i16 {
  %one = arith.constant 1 : i64
  %table = mem.constant "\01\00\02\01" align 2
  %entry = mem.load %table[%one : i64] : i16
  return %entry : i16
}

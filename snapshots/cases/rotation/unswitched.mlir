// lathe: opt --passes rotate-loops --remarks
// lathe: run
// lathe: run -O0
// What unswitching leaves: one header with five latches, loops that never end, and a first value that is undefined.
func.func @dispatch(%mode: i32, %n: i32, %hangs: i1) -> i32 attributes {no_inline} {
  %undefined = llvm.mlir.undef : i32
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  cf.br ^head(%zero, %zero, %undefined : i32, i32, i32)
^head(%i: i32, %sum: i32, %last: i32):
  %more = arith.cmpi slt, %i, %n : i32
  cf.cond_br %more, ^choose, ^exit
^choose:
  %next = arith.addi %i, %one : i32
  %case = arith.xori %mode, %i : i32
  llvm.switch %case : i32, ^head(%next, %sum, %i : i32, i32, i32) [
    0: ^add, 1: ^triple, 2: ^maybe_spin, 3: ^maybe_circle, 100: ^spin
  ]
^add:
  %added = arith.addi %sum, %next : i32
  cf.br ^head(%next, %added, %i : i32, i32, i32)
^triple:
  %tripled = arith.muli %sum, %three : i32
  cf.br ^head(%next, %tripled, %sum : i32, i32, i32)
^maybe_spin:
  cf.cond_br %hangs, ^spin, ^head(%next, %sum, %last : i32, i32, i32)
^maybe_circle:
  cf.cond_br %hangs, ^circle(%last : i32), ^head(%next, %next, %three : i32, i32, i32)
^spin:
  cf.br ^spin
^circle(%turns: i32):
  %turned = arith.addi %turns, %one : i32
  cf.cond_br %hangs, ^circle(%turned : i32), ^circle(%turns : i32)
^exit:
  %result = arith.addi %sum, %last : i32
  return %result : i32
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %false = arith.constant false
  loop.for %mode = %zero sle %four step %one : i32 {
    %result = func.call @dispatch(%mode, %four, %false) : (i32, i32, i1) -> i32
    vector.print %result : i32
  }
  return
}

// lathe: opt --passes rotate-loops --remarks
// Two ways in, two latches, an exit that is shared with the entry, and a value that is used where two exits meet.
func.func private @ask() -> i1
func.func private @next() -> i32

func.func @untidy(%a: i1, %b: i1, %x: i32) -> i32 {
  cf.cond_br %a, ^head(%x : i32), ^other
^other:
  cf.cond_br %b, ^head(%x : i32), ^shared
^head(%i: i32):
  %value = func.call @next() : () -> i32
  %side = func.call @ask() : () -> i1
  cf.cond_br %side, ^left, ^right
^left:
  %again = func.call @ask() : () -> i1
  cf.cond_br %again, ^head(%value : i32), ^first_exit
^right:
  %stop = func.call @ask() : () -> i1
  cf.cond_br %stop, ^second_exit, ^last
^last:
  cf.cond_br %b, ^head(%i : i32), ^shared
^first_exit:
  cf.br ^met
^second_exit:
  cf.br ^met
^met:
  return %value : i32
^shared:
  return %x : i32
}

// lathe: opt --passes rotate-loops --remarks
// An endless loop, a cycle with two ways in, and a loop that is never reached.
func.func private @ask() -> i1

func.func @endless(%a: i1) {
  cf.br ^head
^head:
  cf.cond_br %a, ^head, ^latch
^latch:
  %ignored = func.call @ask() : () -> i1
  cf.br ^head
}

func.func @irreducible(%a: i1) {
  cf.cond_br %a, ^left, ^right
^left:
  %stop = func.call @ask() : () -> i1
  cf.cond_br %stop, ^exit, ^right
^right:
  cf.br ^left
^unreached:
  cf.cond_br %a, ^unreached, ^exit
^exit:
  return
}

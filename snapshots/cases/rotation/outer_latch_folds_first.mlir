// lathe: opt --passes rotate-loops --remarks
// The copy of the inner test lands in the outer header. It does not leave the outer loop, which must not turn on it.
func.func private @ask(i32) -> i1

func.func @nest(%start: i32) {
  cf.br ^outer(%start : i32)
^outer(%i: i32):
  cf.br ^inner
^inner:
  %more = func.call @ask(%i) : (i32) -> i1
  cf.cond_br %more, ^body, ^test
^body:
  %ignored = func.call @ask(%start) : (i32) -> i1
  cf.br ^inner
^test:
  %done = func.call @ask(%i) : (i32) -> i1
  cf.cond_br %done, ^exit, ^latch
^latch:
  %next = arith.addi %i, %start : i32
  cf.br ^outer(%next : i32)
^exit:
  return
}

// lathe: opt --passes rotate-loops --remarks
// Only the first loop gains: it carries `%last` for the header's exit alone.
func.func private @ask() -> i1
func.func private @next() -> i32

func.func @gains(%x: i32) -> i32 {
  cf.br ^head(%x : i32)
^head(%last: i32):
  %stop = func.call @ask() : () -> i1
  cf.cond_br %stop, ^exit(%last : i32), ^latch
^latch:
  %value = func.call @next() : () -> i32
  %again = func.call @ask() : () -> i1
  cf.cond_br %again, ^head(%value : i32), ^exit(%x : i32)
^exit(%result: i32):
  return %result : i32
}

func.func @gains_nothing() {
  cf.br ^head
^head:
  %stop = func.call @ask() : () -> i1
  cf.cond_br %stop, ^exit, ^latch
^latch:
  %again = func.call @ask() : () -> i1
  cf.cond_br %again, ^head, ^exit
^exit:
  return
}

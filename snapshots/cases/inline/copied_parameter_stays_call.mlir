// lathe: opt --passes inline
// The callee writes its own copy.
func.func @set(%p: !llvm.ptr {llvm.byval = i32}) {
  %x = arith.constant 9 : i32
  llvm.store %x, %p : i32, !llvm.ptr
  return
}
func.func @main() -> i32 {
  %x = arith.constant 1 : i32
  %p = mem.stack 4 align 4
  llvm.store %x, %p : i32, !llvm.ptr
  func.call @set(%p) : (!llvm.ptr) -> ()
  %r = llvm.load %p : !llvm.ptr -> i32
  return %r : i32
}

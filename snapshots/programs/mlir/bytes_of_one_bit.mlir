// An `i1` takes a byte in memory and a bit in a vector, so its loads get no lanes.
func.func private @putchar(i32) -> i32
func.func @f(%a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %n: i64) attributes {no_inline} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %t = arith.constant 49 : i32
  %u = arith.constant 48 : i32
  loop.for %i = %c0 ult %n step %c1 : i64 {
    %x = mem.load %a[%i : i64] : i1
    %y = arith.select %x, %t, %u : i32
    mem.store %y, %b[%i : i64] : i32
  }
  return
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %k = arith.constant 64 : i64
  %z = arith.constant 0 : i32
  %true = arith.constant true
  %n = mem.opaque %k : i64
  %a = mem.stack 64 align 16
  %b = mem.stack 256 align 16
  loop.for %i = %c0 ult %n step %c1 : i64 {
    mem.store %true, %a[%i : i64] : i1
  }
  func.call @f(%a, %b, %n) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  loop.for %i = %c0 ult %n step %c1 : i64 {
    %v = mem.load %b[%i : i64] : i32
    %r = func.call @putchar(%v) : (i32) -> i32
  }
  return %z : i32
}

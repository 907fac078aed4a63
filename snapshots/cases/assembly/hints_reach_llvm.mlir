// The loop's mark must survive every step to LLVM, which would otherwise vectorise it.
// lathe: build --function fill --emit asm --target aarch64
func.func @fill(%p: !llvm.ptr, %x: i32, %n: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  loop.for %i = %zero ult %n step %one : i64 {
    mem.store %x, %p[%i : i64] : i32
  } attributes {lathe.tuned}
  return
}

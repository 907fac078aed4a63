// A `!=` with a stride is a `<` only if the counter meets the end exactly.
// lathe: opt --remarks --passes eliminate-range-checks,simplify
func.func @mark(%p: !llvm.ptr, %len: i64, %start: i64, %end: i64) {
  %four = arith.constant 4 : i64
  loop.while carry(%i = %start : i64) {
    %goes_on = arith.cmpi ne, %i, %end : i64
    loop.if %goes_on {} else { loop.break 0 }
    check.bounds %i < %len : i64 at "mark.rs:4:9"
    mem.store %i, %p[%i : i64] : i64
    %next = arith.addi %i, %four : i64
    loop.yield %next : i64
  }
  return
}

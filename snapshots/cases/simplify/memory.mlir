// lathe: opt --passes simplify
// A store to an element changes no row and nothing behind another `noalias` parameter. A later trip sees this one's store.
func.func @reads(%rows: !llvm.ptr, %a: !llvm.ptr {llvm.noalias}, %b: !llvm.ptr {llvm.noalias}, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %start, %len = mem.row %rows[%zero] of %n : i64
  %from_a = mem.load %a[%zero : i64] : i64
  %from_b = mem.load %b[%zero : i64] : i64
  loop.for %i = %zero ult %len step %one : i64 {
    %same_start, %same_len = mem.row %rows[%zero] of %n : i64
    %same_a = mem.load %a[%zero : i64] : i64
    %new_b = mem.load %b[%zero : i64] : i64
    %sum = arith.addi %same_a, %new_b : i64
    mem.store %sum, %b[%same_len : i64] : i64
  }
  mem.store %from_b, %start[%zero : i64] : i64
  %new_a = mem.load %a[%zero : i64] : i64
  return %new_a : i64
}

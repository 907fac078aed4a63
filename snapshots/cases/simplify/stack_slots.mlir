// lathe: opt --passes simplify
// The first slot becomes a carried value. The second is indexed by the counter, and stays.
func.func @slots(%n: i64, %k: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %sum = mem.stack 8 align 8
  %table = mem.stack 800 align 8
  mem.store %zero, %sum[%zero : i64] : i64
  loop.for %i = %zero ult %n step %one : i64 {
    %done = arith.cmpi eq, %i, %k : i64
    loop.if %done {
      mem.store %k, %sum[%zero : i64] : i64
      loop.break 0
    }
    %old = mem.load %sum[%zero : i64] : i64
    %new = arith.addi %old, %i : i64
    mem.store %new, %sum[%zero : i64] : i64
    mem.store %new, %table[%i : i64] : i64
  }
  %total = mem.load %sum[%zero : i64] : i64
  return %total : i64
}

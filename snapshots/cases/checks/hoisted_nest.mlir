// One test covers a flat index in a whole nest, before and after the loops become a CFG.
// lathe: opt --remarks --passes eliminate-range-checks,simplify
// lathe: opt --remarks --passes loop-to-cfg,rotate-loops,eliminate-range-checks,simplify
func.func @clear(%grid: !llvm.ptr, %len: i64, %rows: i64, %width: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  loop.for %y = %zero ult %rows step %one : i64 {
    loop.for %x = %zero ult %width step %one : i64 {
      %row = arith.muli %y, %width : i64
      %at = arith.addi %row, %x : i64
      check.bounds %at < %len : i64 at "grid.rs:4:13"
      mem.store %zero, %grid[%at : i64] : i64
    }
  }
  return
}

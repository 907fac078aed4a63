// The loop may leave long before its limit, so it is cut at the length and not tested against it.
// lathe: opt --remarks --passes eliminate-range-checks,simplify
func.func @find(%text: !llvm.ptr, %len: i64, %limit: i64, %wanted: i8) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  loop.for %i = %zero ult %limit step %one : i64 {
    check.bounds %i < %len : i64 at "find.rs:3:12"
    %byte = mem.load %text[%i : i64] : i8
    %found = arith.cmpi eq, %byte, %wanted : i8
    loop.if %found {
      loop.return %i : i64
    }
  }
  return %limit : i64
}

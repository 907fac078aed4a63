// lathe: opt --passes simplify
// The product leaves both loops. The division may trap and the sum has a promise, so they stay.
func.func @nest(%out: !llvm.ptr, %n: i64, %d: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  loop.for %i = %zero ult %n step %one : i64 {
    loop.for %j = %zero ult %n step %one : i64 {
      %square = arith.muli %n, %n : i64
      %row = arith.muli %i, %square : i64
      %again = arith.muli %square, %i : i64
      check.division unsigned div %n, %d : i64 at "a.rs:1:1"
      %quotient = arith.divui %n, %d : i64
      %sum = arith.addi %n, %d overflow<nuw> : i64
      mem.store %quotient, %out[%row : i64] : i64
      mem.store %sum, %out[%again : i64] : i64
    }
  }
  return
}

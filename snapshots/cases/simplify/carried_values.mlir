// lathe: opt --passes simplify
// `%same` never changes, `%idle` only feeds itself, and the second loop does nothing. A `loop.while` may not end.
func.func @carried(%n: i32, %k: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:3 = loop.for %i = %zero slt %n step %one : i32 carry(%sum = %zero : i32, %same = %k : i32, %idle = %one : i32) {
    %next = arith.addi %sum, %same : i32
    %twice = arith.addi %idle, %idle : i32
    loop.yield %next, %same, %twice : i32, i32, i32
  }
  loop.for %i = %zero slt %n step %one : i32 {
    %found = arith.cmpi eq, %i, %k : i32
    loop.if %found {
      loop.break 0
    }
  }
  loop.while {
    %stop = arith.cmpi eq, %n, %k : i32
    loop.if %stop {
      loop.break 0
    }
  }
  return %r#0, %r#1 : i32, i32
}

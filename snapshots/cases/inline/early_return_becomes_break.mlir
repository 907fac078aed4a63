// lathe: opt --passes inline
// A callee that returns from inside a loop goes into a block. One that returns at its end needs none.
func.func private @twice(%x: i64) -> i64 {
  %sum = arith.addi %x, %x : i64
  return %sum : i64
}

func.func private @first_above(%limit: i64, %n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  loop.for %i = %zero ult %n step %one : i64 {
    %doubled = func.call @twice(%i) : (i64) -> i64
    %found = arith.cmpi ugt, %doubled, %limit : i64
    loop.if %found {
      loop.return %i : i64
    }
  }
  return %n : i64
}

func.func @caller(%n: i64) -> i64 {
  %found = func.call @first_above(%n, %n) : (i64, i64) -> i64
  return %found : i64
}

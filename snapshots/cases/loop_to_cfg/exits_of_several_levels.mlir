// lathe: opt --passes loop-to-cfg
func.func private @ask() -> i1

func.func @exits(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %total = loop.for %i = %zero slt %n step %one : i32 carry(%sum = %zero : i32) {
    %inner = loop.while carry(%j = %sum : i32) -> i32 {
      %skip = func.call @ask() : () -> i1
      loop.if %skip {
        loop.continue 1 %j : i32
      }
      %stop = func.call @ask() : () -> i1
      loop.if %stop {
        loop.break 1 %i : i32
      }
      %done = func.call @ask() : () -> i1
      loop.if %done {
        loop.break 0 %j : i32
      }
      %next = arith.addi %j, %one : i32
      loop.yield %next : i32
    }
    loop.yield %inner : i32
  }
  return %total : i32
}

// lathe: opt --passes simplify
// An inlined `clamp` with early returns becomes a minimum and a selection, and a `continue` an `else`.
func.func private @work(i32)

func.func @clamp(%x: i32, %low: i32, %high: i32) -> i32 {
  %clamped = loop.block -> i32 {
    %below = arith.cmpi slt, %x, %low : i32
    loop.if %below {
      loop.break 0 %low : i32
    }
    %above = arith.cmpi sgt, %x, %high : i32
    loop.if %above {
      loop.break 0 %high : i32
    }
    loop.yield %x : i32
  }
  return %clamped : i32
}

func.func @skip(%n: i32, %k: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  loop.while carry(%i = %zero : i32) {
    %more = arith.cmpi slt, %i, %n : i32
    %after = loop.if %more -> i32 {
      loop.block {
        %skipped = arith.cmpi eq, %i, %k : i32
        loop.if %skipped {
          %next = arith.addi %i, %one : i32
          loop.continue 1 %next : i32
        }
        func.call @work(%i) : (i32) -> ()
      }
      %next = arith.addi %i, %one : i32
      loop.yield %next : i32
    } else {
      loop.break 0
    }
    loop.yield %after : i32
  }
  return
}

// A map and a reduction become one loop, and none of its checks stays in it.
// lathe: opt --passes fuse-maps
// lathe: explain --function roughness
// lathe: run
// lathe: run -O0 --target armv7

!ints = !arr.array<i64>

func.func @roughness(%signal: !ints, %weights: !ints) -> i64 attributes {no_inline} {
  %next = arr.shift %signal by 1 : !ints
  %steps = arr.map %next, %signal : !ints, !ints -> !ints {
  ^each(%after: i64, %before: i64):
    %step = arith.subi %after, %before : i64
    arr.yield %step : i64
  }
  %zero = arith.constant 0 : i64
  %total = arr.reduce %zero : i64 over %steps, %weights : !ints, !ints {
  ^each(%sum: i64, %step: i64, %weight: i64):
    %term = arith.muli %step, %weight : i64
    %more = arith.addi %sum, %term : i64
    arr.yield %more : i64
  }
  return %total : i64
}

func.func @main() {
  %count = arith.constant 1000 : index
  %numbers = arr.iota %count : !ints
  %squares = arr.map %numbers : !ints -> !ints {
  ^each(%n: i64):
    %square = arith.muli %n, %n : i64
    arr.yield %square : i64
  }
  %total = call @roughness(%squares, %numbers) : (!ints, !ints) -> i64
  vector.print %total : i64
  return
}

// lathe: opt --passes count-loops
// The outer loop's step is an op that the rewrite of the inner loop replaces, so only the inner loop is counted.
func.func @f(%n: i64, %m: i64, %k: i8) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %k64 = arith.extui %k : i8 to i64
  %s = arith.addi %k64, %c1 : i64
  %lim = arith.constant 1000 : i64
  %r = loop.while carry(%i = %c0 : i64, %t = %c0 : i64) -> i64 {
    %go = arith.cmpi ult, %i, %lim : i64
    loop.if %go {} else { loop.break 0 %t : i64 }
    loop.while carry(%j = %c0 : i64, %u = %t : i64) {
      %more = arith.cmpi ult, %j, %m : i64
      loop.if %more {} else {
        %ni = arith.addi %i, %s overflow<nuw> : i64
        loop.continue 1 %ni, %u : i64, i64
      }
      %nj = arith.addi %j, %c1 : i64
      %nu = arith.addi %u, %j : i64
      loop.yield %nj, %nu : i64, i64
    }
    loop.unreachable
  }
  return %r : i64
}

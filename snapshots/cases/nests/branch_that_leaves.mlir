// lathe: opt --target x86_64 --cpu haswell --passes skip-trips --remarks
// Before `simplify`, a value may come from a `loop.if` of which only one side yields.
module {
  func.func @rs.h(%arg0: !llvm.ptr {llvm.noalias, llvm.readonly}, %arg1: i64, %arg2: i64, %arg3: i64) attributes {lathe.inline = "never"} {
    %c3_i64 = arith.constant 3 : i64
    %0 = arith.cmpi ugt, %arg2, %c3_i64 : i64
    %1 = loop.if %0 -> i64 {
      %c1_i64_1 = arith.constant 1 : i64
      %3 = arith.addi %arg3, %c1_i64_1 : i64
      loop.yield %3 : i64
    } else {
      %c0_i64_1 = arith.constant 0 : i64
      loop.return
    }
    %c0_i64 = arith.constant 0 : i64
    %c1_i64 = arith.constant 1 : i64
    %c0_i64_0 = arith.constant 0 : i64
    %2 = loop.for %arg4 = %c0_i64_0 ult %arg1 step %c1_i64 : i64 carry(%arg5 = %c0_i64 : i64) {
      %3 = mem.load %arg0[%arg4 : i64] : f32 of %arg1 : i64
      loop.yield %1 : i64
    }
    return
  }
}

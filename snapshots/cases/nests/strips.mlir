// Each lane keeps its own sum, and the last narrow strip moves back, so that no scalar trip is left.
// lathe: opt --remarks --passes vectorize-nests --target x86_64
func.func @filter(%in: !llvm.ptr {llvm.noalias}, %out: !llvm.ptr {llvm.noalias}, %taps: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %count = arith.constant 7 : i64
  %none = arith.constant 0.0 : f32
  loop.for %i = %zero ult %count step %one : i64 {
    %sum = loop.for %k = %zero ult %taps step %one : i64 carry(%so_far = %none : f32) {
      %at = arith.addi %i, %k overflow<nuw> : i64
      %x = mem.load %in[%at : i64] : f32
      %more = arith.addf %so_far, %x : f32
      loop.yield %more : f32
    }
    mem.store %sum, %out[%i : i64] : f32
  }
  return
}

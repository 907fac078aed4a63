// lathe: opt --passes lower-to-llvm
// Headers and elements get different TBAA types, and hints become loop metadata.
func.func @rows(%rows: !llvm.ptr {llvm.noalias}, %n: i64) {
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %one = arith.constant 1 : i64
  loop.for %i = %zero ult %n step %one : i64 {
    %start, %len = mem.row %rows[%i] of %n : i64
    mem.store %len, %start[%i : i64] : i64
  } attributes {lathe.independent}
  %first, %len = mem.row %rows[%zero] of %n : i64
  loop.for %i = %zero ult %four step %four : i64 {
    %lanes = mem.load %first[%i : i64] : vector<4xf32>
    %roots = math.sqrt %lanes : vector<4xf32>
    mem.store %roots, %first[%i : i64] : vector<4xf32>
  } attributes {lathe.tuned}
  return
}

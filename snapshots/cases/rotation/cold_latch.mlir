// lathe: opt --passes rotate-loops --remarks
// The header and the latch leave only to fail. The loop turns until the test that counts it is at the bottom.
llvm.func @fail()

llvm.func @checked(%n: i64, %len: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^head(%zero : i64)
^head(%i: i64):
  %inside = llvm.icmp "ult" %i, %len : i64
  llvm.cond_br %inside, ^count, ^fail
^count:
  %more = llvm.icmp "ult" %i, %n : i64
  llvm.cond_br %more, ^latch, ^exit
^latch:
  %next = llvm.add %i, %one : i64
  %fits = llvm.icmp "ne" %next, %zero : i64
  llvm.cond_br %fits, ^head(%next : i64), ^fail
^fail:
  llvm.call @fail() : () -> ()
  llvm.unreachable
^exit:
  llvm.return
}

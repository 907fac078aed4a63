// lathe: opt --passes rotate-loops --remarks
// `0 < 10` holds, so the loop needs no guard. The branches are LLVM's.
llvm.func @work(i32)

llvm.func @ten() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.br ^head(%zero : i32)
^head(%i: i32):
  %ten = llvm.mlir.constant(10 : i32) : i32
  %done = llvm.icmp "sge" %i, %ten : i32
  llvm.cond_br %done, ^exit, ^body
^body:
  llvm.call @work(%i) : (i32) -> ()
  %one = llvm.mlir.constant(1 : i32) : i32
  %next = llvm.add %i, %one : i32
  llvm.br ^head(%next : i32)
^exit:
  llvm.return
}

// A program that upstream has lowered already, in the generic form in part.

llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.mlir.global internal @total(5 : i64) : i64

"llvm.func"() <{function_type = !llvm.func<i64 (i64)>, sym_name = "triangle", linkage = #llvm.linkage<internal>}> ({
^entry(%n: i64):
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : index) : i64
  llvm.br ^head(%zero, %zero : i64, i64)
^head(%i: i64, %sum: i64):
  %goes_on = llvm.icmp "sle" %i, %n : i64
  llvm.cond_br %goes_on, ^body, ^done
^body:
  %more = llvm.add %sum, %i : i64
  %next = llvm.add %i, %one : i64
  llvm.br ^head(%next, %more : i64, i64)
^done:
  llvm.return %sum : i64
}) : () -> ()

llvm.func @main() {
  %total = llvm.mlir.addressof @total : !llvm.ptr
  %n = llvm.load %total : !llvm.ptr -> i64
  %sum = llvm.call @triangle(%n) : (i64) -> i64
  llvm.call @printI64(%sum) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

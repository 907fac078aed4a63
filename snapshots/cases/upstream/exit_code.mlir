// An integer result of any width is the exit code.
// lathe: run

llvm.func @main() -> i64 {
  %code = llvm.mlir.constant(3 : i64) : i64
  llvm.return %code : i64
}

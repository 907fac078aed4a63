// As under `mlir-runner`, a float result is printed.
// lathe: run

func.func @main() -> f32 {
  %answer = arith.constant 42.0 : f32
  return %answer : f32
}

// Each broken item has its own error, and spoils no other.
// lathe: check
func.func @unclosed(%x: i32) -> i32 {
  return %x : i32

func.func @mistyped(%x: i32) -> i64 {
  %y = arith.addi %x, %x : i64
  return %y : i64
}
func.func @calls_nothing() {
  call @absent() : () -> ()
  return
}
func.func @fine(%x: i32) -> i64 {
  %y = call @mistyped(%x) : (i32) -> i64
  return %y : i64
}
func.func private @fine()
func.func @main(%half: f32) -> f32 {
  return %half : f32
}

// lathe: check
func.func @unordered_test(%n: i32) {
  loop.for %i = %n ne %n step %n : i32 {}
  return
}
func.func @wrong_region_arguments(%n: i32) {
  "loop.while"(%n) ({ ^body(%x: f32): loop.break 0 }) : (i32) -> ()
  return
}
func.func @foreign_terminator() {
  "loop.block"() ({ llvm.unreachable }) : () -> ()
  return
}
func.func @wrong_values(%n: i32) {
  %r = loop.block -> f32 { loop.break 0 %n : i32 }
  return
}
func.func @stray_yield() {
  loop.yield
}
func.func @break_too_far() {
  loop.while { loop.break 1 }
  return
}
func.func @continue_without_loop() {
  loop.block { loop.continue 0 }
  return
}
func.func @return_through_another_dialect() {
  scf.execute_region { loop.return }
  return
}

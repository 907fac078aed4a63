// What the kit checks of every op from its declaration alone, and the own rules of `check.assert` and `mem.load`.
// lathe: check
func.func @operand_count(%n: i32) {
  "check.bounds"(%n) {site = "a"} : (i32) -> ()
  return
}
func.func @operand_type(%x: f32) {
  check.bounds %x < %x : f32 at "a"
  return
}
func.func @same_type(%n: i32, %m: i64) {
  "check.bounds"(%n, %m) {site = "a"} : (i32, i64) -> ()
  return
}
func.func @attribute(%n: i32) {
  "check.bounds"(%n, %n) {site = 1} : (i32, i32) -> ()
  return
}
func.func @region_count() {
  "loop.block"() : () -> ()
  return
}
func.func @block_count() {
  "loop.block"() ({ loop.yield ^second: loop.yield }) : () -> ()
  return
}
func.func @after_a_terminator() {
  "loop.block"() ({ loop.unreachable loop.yield }) : () -> ()
  return
}
func.func @too_many_arguments(%c: i1, %n: i32) {
  check.assert %c, "{}" (%n, %n, %n, %n : i32, i32, i32, i32) as assert at "a"
  return
}
func.func @too_few_arguments(%c: i1, %n: i32) {
  check.assert %c, "{} {{} {}" (%n : i32) as assert at "a"
  return
}
func.func @two_extents(%p: !llvm.ptr, %n: i64) {
  %x = mem.load %p[%n : i64] : i8 of %n, %n : i64, i64
  return
}

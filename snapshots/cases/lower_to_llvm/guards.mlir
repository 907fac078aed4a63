// lathe: opt --passes lower-to-llvm
// Each guard becomes a likely branch, whose other side calls the runtime and never comes back.
func.func @guards(%i: i64, %n: i64, %a: i32, %b: i32) -> i32 {
  check.bounds %i < %n : i64 at "a.rs:1:2"
  check.slice %i to %n of %n : i64 at "a.rs:2:2"
  check.division signed div %a, %b : i32 at "a.rs:3:2"
  check.overflow signed mul %a, %b : i32 at "a.rs:4:2"
  %product = arith.muli %a, %b : i32
  return %product : i32
}

// lathe: opt --passes lower-to-llvm
// Indices and counts are unsigned, also where they are narrower than a pointer.
func.func @narrow(%from: !llvm.ptr, %i: i32) -> i8 {
  %to = mem.alloc %i * 4 : i32 at "narrow.mlir:1:1"
  mem.copy %i * 4 from %from to %to : i32
  %byte = mem.load %to[%i : i32] : i8
  return %byte : i8
}

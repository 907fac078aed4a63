// What neither Lathe nor upstream's lowerings can compile is an error at its place.
// lathe: build --emit asm --function tiled
// lathe: build --emit asm --function launch

func.func @tiled(%a: memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>) {
  return
}

func.func @launch() -> index {
  %thread = gpu.thread_id x
  return %thread : index
}

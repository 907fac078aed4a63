// `linalg.matmul` on matrices whose sizes are known only at run time.

!grid = memref<?x?xf32>

func.func @matmul(%a: !grid, %b: !grid, %c: !grid) attributes {no_inline} {
  linalg.matmul ins(%a, %b : !grid, !grid) outs(%c : !grid)
  return
}

llvm.mlir.global internal constant @format("%x\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func @filled(%rows: index, %columns: index) -> !grid attributes {no_inline} {
  %scale = arith.constant 0.01 : f32
  %grid = memref.alloc(%rows, %columns) : !grid
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %number = affine.apply affine_map<(i, j) -> ((i * 37 + j * 11) mod 97)>(%i, %j)
      %integer = arith.index_cast %number : index to i32
      %float = arith.sitofp %integer : i32 to f32
      %value = arith.mulf %float, %scale : f32
      affine.store %value, %grid[%i, %j] : !grid
    }
  }
  return %grid : !grid
}

func.func @print_hash(%grid: !grid, %n: index) {
  %seed = arith.constant 31 : i32
  %hash = affine.for %i = 0 to %n iter_args(%before = %seed) -> i32 {
    %value = affine.load %grid[%i, %i] : !grid
    %bits = arith.bitcast %value : f32 to i32
    %scaled = arith.muli %before, %seed : i32
    %after = arith.addi %scaled, %bits : i32
    affine.yield %after : i32
  }
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %hash) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}

// Neither compiler can take a public variable for a constant.
memref.global @sizes : memref<1xindex> = dense<[500]>

func.func @main() -> i32 {
  %sizes = memref.get_global @sizes : memref<1xindex>
  %n = affine.load %sizes[0] : memref<1xindex>
  %a = call @filled(%n, %n) : (index, index) -> !grid
  %b = call @filled(%n, %n) : (index, index) -> !grid
  %c = call @filled(%n, %n) : (index, index) -> !grid
  affine.for %round = 0 to 12 {
    func.call @matmul(%a, %b, %c) : (!grid, !grid, !grid) -> ()
  }
  call @print_hash(%c, %n) : (!grid, index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

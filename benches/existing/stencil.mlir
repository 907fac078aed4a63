// A four-point stencil in `affine` loops, on grids whose sizes are known only at run time.

!grid = memref<?x?xf32>

func.func @stencil(%from: !grid, %to: !grid) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %quarter = arith.constant 0.25 : f32
  %rows = memref.dim %to, %c0 : !grid
  %columns = memref.dim %to, %c1 : !grid
  affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%rows] {
    affine.for %j = 1 to affine_map<()[n] -> (n - 1)>()[%columns] {
      %north = affine.load %from[%i - 1, %j] : !grid
      %south = affine.load %from[%i + 1, %j] : !grid
      %west = affine.load %from[%i, %j - 1] : !grid
      %east = affine.load %from[%i, %j + 1] : !grid
      %vertical = arith.addf %north, %south : f32
      %horizontal = arith.addf %west, %east : f32
      %sum = arith.addf %vertical, %horizontal : f32
      %mean = arith.mulf %sum, %quarter : f32
      affine.store %mean, %to[%i, %j] : !grid
    }
  }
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
memref.global @sizes : memref<1xindex> = dense<[300]>

func.func @main() -> i32 {
  %sizes = memref.get_global @sizes : memref<1xindex>
  %n = affine.load %sizes[0] : memref<1xindex>
  %a = call @filled(%n, %n) : (index, index) -> !grid
  %b = call @filled(%n, %n) : (index, index) -> !grid
  affine.for %round = 0 to 8000 {
    func.call @stencil(%a, %b) : (!grid, !grid) -> ()
    func.call @stencil(%b, %a) : (!grid, !grid) -> ()
  }
  call @print_hash(%a, %n) : (!grid, index) -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}

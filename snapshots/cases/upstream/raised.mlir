// Memrefs keep upstream's calling convention. Indices are flat, and strides that follow from sizes are recomputed.
// lathe: opt --passes raise-upstream,simplify
// lathe: opt --passes raise-upstream,simplify --check-memrefs --target armv7

func.func @column_sum(%grid: memref<?x?xi32>, %column: index) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %grid, %c0 : memref<?x?xi32>
  %total = affine.for %row = 0 to %rows iter_args(%sum = %zero) -> i32 {
    %value = memref.load %grid[%row, %column] : memref<?x?xi32>
    %is_small = arith.cmpi sle, %value, %zero : i32
    cf.assert %is_small, "{} is text"
    %next = arith.addi %sum, %value : i32
    affine.yield %next : i32
  }
  return %total : i32
}

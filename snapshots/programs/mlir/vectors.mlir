// The vector dialect, which upstream's passes lower, on memrefs that Lathe takes apart.

#matmul = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]

memref.global "private" @grid : memref<3x5xf32> =
    dense<[[0.0, 1.0, 2.0, 3.0, 4.0], [10.0, 11.0, 12.0, 13.0, 14.0], [20.0, 21.0, 22.0, 23.0, 24.0]]>

func.func @read(%grid: memref<?x?xf32>, %i: index, %j: index) -> vector<2x3xf32> {
  %pad = arith.constant -1.0 : f32
  %block = vector.transfer_read %grid[%i, %j], %pad : memref<?x?xf32>, vector<2x3xf32>
  return %block : vector<2x3xf32>
}

// A memref of vectors has no counterpart in `mem`.
func.func @through_memory(%value: vector<4xi32>) -> vector<4xi32> attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %cells = memref.alloc(%c3) : memref<?xvector<4xi32>>
  memref.store %value, %cells[%c1] : memref<?xvector<4xi32>>
  %back = memref.load %cells[%c1] : memref<?xvector<4xi32>>
  memref.dealloc %cells : memref<?xvector<4xi32>>
  return %back : vector<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 0.5 : f32
  %static = memref.get_global @grid : memref<3x5xf32>
  %grid = memref.cast %static : memref<3x5xf32> to memref<?x?xf32>
  %inside = call @read(%grid, %c0, %c1) : (memref<?x?xf32>, index, index) -> vector<2x3xf32>
  %edge = call @read(%grid, %c2, %c3) : (memref<?x?xf32>, index, index) -> vector<2x3xf32>
  vector.print %edge : vector<2x3xf32>
  %column = vector.transfer_read %grid[%c1, %c2], %pad {permutation_map = affine_map<(i, j) -> (i)>}
      : memref<?x?xf32>, vector<3xf32>
  vector.print %column : vector<3xf32>

  %turned = vector.transpose %inside, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %zeros = arith.constant dense<0.0> : vector<2x2xf32>
  %product = vector.contract {indexing_maps = #matmul, iterator_types = ["parallel", "parallel", "reduction"]}
      %edge, %turned, %zeros : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.transfer_write %product, %grid[%c1, %c0] {in_bounds = [true, true]} : vector<2x2xf32>, memref<?x?xf32>
  %row = vector.load %grid[%c2, %c1] : memref<?x?xf32>, vector<4xf32>
  vector.print %row : vector<4xf32>
  %start = vector.broadcast %pad : f32 to vector<2xf32>
  %sums = vector.multi_reduction <add>, %inside, %start [1] : vector<2x3xf32> to vector<2xf32>
  vector.print %sums : vector<2xf32>

  %mask = vector.create_mask %c3 : vector<4xi1>
  vector.print %mask : vector<4xi1>
  %picks = arith.constant dense<[4, 0, 2, 99]> : vector<4xindex>
  %gathered = vector.gather %static[%c0, %c0][%picks], %mask, %row
      : memref<3x5xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %masked = vector.mask %mask { vector.reduction <add>, %gathered : vector<4xf32> into f32 } : vector<4xi1> -> f32
  vector.print %masked : f32
  %steps = vector.step : vector<4xindex>
  %places = arith.addi %steps, %picks : vector<4xindex>
  vector.print %places : vector<4xindex>
  %twice = vector.broadcast %places : vector<4xindex> to vector<2x4xindex>
  %doubled = arith.addi %twice, %twice : vector<2x4xindex>
  vector.print %doubled : vector<2x4xindex>
  %narrow = arith.index_cast %places : vector<4xindex> to vector<4xi32>
  %back = call @through_memory(%narrow) : (vector<4xi32>) -> vector<4xi32>
  %reversed = vector.shuffle %back, %back [3, 2, 1, 0] : vector<4xi32>, vector<4xi32>
  vector.print str "reversed {}: "
  vector.print %reversed : vector<4xi32>
  %bytes = arith.constant dense<[-1, 127]> : vector<2xi8>
  %unsigned = vector.bitcast %bytes : vector<2xi8> to vector<2xui8>
  vector.print %unsigned : vector<2xui8>
  return
}

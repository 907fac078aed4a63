// Tiled and conditional affine loops, and linalg on buffers, with arguments that overlap and that do not.

#tile_end = affine_map<(i)[n] -> (i + 3, n)>
#identity = affine_map<(i) -> (i)>
#upper_half = affine_set<(i, j) : (j - i - 1 >= 0)>
#both = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>

func.func private @printMemrefF64(memref<*xf64>)

func.func @show(%matrix: memref<?x?xf64>) {
  %unranked = memref.cast %matrix : memref<?x?xf64> to memref<*xf64>
  call @printMemrefF64(%unranked) : (memref<*xf64>) -> ()
  return
}

func.func @multiply(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>) {
  linalg.matmul ins(%a, %b : memref<?x?xf64>, memref<?x?xf64>) outs(%c : memref<?x?xf64>)
  return
}

func.func @transpose(%from: memref<?x?xf64>, %to: memref<?x?xf64>, %n: index) {
  affine.for %tile = 0 to %n step 3 {
    affine.for %i = #identity(%tile) to min #tile_end(%tile)[%n] {
      affine.for %j = 0 to %n {
        %value = affine.load %from[%j, %i] : memref<?x?xf64>
        affine.store %value, %to[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}

func.func @main() {
  %n = arith.constant 4 : index
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %a = memref.alloc(%n, %n) : memref<?x?xf64>
  %b = memref.alloc(%n, %n) : memref<?x?xf64>
  %c = memref.alloc(%n, %n) : memref<?x?xf64>
  affine.parallel (%i, %j) = (0, 0) to (4, 4) {
    %value = affine.if #upper_half(%i, %j) -> f64 {
      affine.yield %half : f64
    } else {
      %number = affine.apply affine_map<(i, j) -> ((j - i * 5) floordiv 2 + (i - 7) mod 3 + j ceildiv 2)>(%i, %j)
      %integer = arith.index_cast %number : index to i32
      %float = arith.sitofp %integer : i32 to f64
      affine.yield %float : f64
    }
    affine.store %value, %a[%i, %j] : memref<?x?xf64>
  }
  call @transpose(%a, %b, %n) : (memref<?x?xf64>, memref<?x?xf64>, index) -> ()
  linalg.fill ins(%zero : f64) outs(%c : memref<?x?xf64>)
  call @multiply(%a, %b, %c) : (memref<?x?xf64>, memref<?x?xf64>, memref<?x?xf64>) -> ()
  call @show(%c) : (memref<?x?xf64>) -> ()

  // In place, each element depends on the order of the trips.
  call @transpose(%b, %b, %n) : (memref<?x?xf64>, memref<?x?xf64>, index) -> ()
  call @multiply(%a, %b, %b) : (memref<?x?xf64>, memref<?x?xf64>, memref<?x?xf64>) -> ()
  call @show(%b) : (memref<?x?xf64>) -> ()

  %sums = memref.alloca() : memref<4xf64>
  linalg.fill ins(%zero : f64) outs(%sums : memref<4xf64>)
  linalg.generic {indexing_maps = [#both, #rows], iterator_types = ["parallel", "reduction"]}
      ins(%c : memref<?x?xf64>) outs(%sums : memref<4xf64>) {
  ^term(%x: f64, %sum: f64):
    %j = linalg.index 1 : index
    %integer = arith.index_cast %j : index to i64
    %weight = arith.sitofp %integer : i64 to f64
    %next = math.fma %x, %weight, %sum : f64
    linalg.yield %next : f64
  }
  %total = affine.parallel (%i) = (0) to (4) reduce ("addf") -> f64 {
    %sum = affine.load %sums[%i] : memref<4xf64>
    affine.yield %sum : f64
  }
  vector.print %total : f64
  %eleven = arith.constant 11 : index
  %place:2 = affine.delinearize_index %eleven into (3, 4) : index, index
  vector.print %place#1 : index

  %image = memref.alloc() : memref<3x3xf64>
  %window = memref.subview %a[2, 0] [2, 2] [1, 1] : memref<?x?xf64> to memref<2x2xf64, strided<[?, 1], offset: ?>>
  linalg.fill ins(%half : f64) outs(%image : memref<3x3xf64>)
  linalg.conv_2d ins(%c, %window : memref<?x?xf64>, memref<2x2xf64, strided<[?, 1], offset: ?>>) outs(%image : memref<3x3xf64>)
  %result = memref.cast %image : memref<3x3xf64> to memref<?x?xf64>
  call @show(%result) : (memref<?x?xf64>) -> ()
  return
}

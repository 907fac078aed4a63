// Memrefs without a rank: passed, returned, carried, asked for their shape, reshaped and copied.

func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI32(memref<?xi32>) attributes {llvm.emit_c_interface}
func.func private @verifyMemRefI32(memref<*xi32>, memref<*xi32>) -> i64 attributes {llvm.emit_c_interface}

func.func @iota(%n: index) -> memref<?xi32> attributes {llvm.emit_c_interface} {
  %buffer = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    %value = arith.index_cast %i : index to i32
    affine.store %value, %buffer[%i] : memref<?xi32>
  }
  return %buffer : memref<?xi32>
}

func.func @forget_rank(%ranked: memref<?xi32>) -> (memref<*xi32>, index) attributes {no_inline} {
  %unranked = memref.cast %ranked : memref<?xi32> to memref<*xi32>
  %rank = memref.rank %unranked : memref<*xi32>
  return %unranked, %rank : memref<*xi32>, index
}

func.func @element_count(%any: memref<*xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = memref.rank %any : memref<*xi32>
  %count = scf.for %d = %c0 to %rank step %c1 iter_args(%product = %c1) -> index {
    %size = memref.dim %any, %d : memref<*xi32>
    %next = arith.muli %product, %size : index
    scf.yield %next : index
  }
  return %count : index
}

func.func @reshape(%any: memref<*xi32>, %rows: index, %columns: index) -> memref<*xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %shape = memref.alloca(%c2) : memref<?xindex>
  memref.store %rows, %shape[%c0] : memref<?xindex>
  memref.store %columns, %shape[%c1] : memref<?xindex>
  %reshaped = memref.reshape %any(%shape) : (memref<*xi32>, memref<?xindex>) -> memref<*xi32>
  return %reshaped : memref<*xi32>
}

func.func @copy(%source: memref<*xi32>, %target: memref<*xi32>) attributes {no_inline} {
  memref.copy %source, %target : memref<*xi32> to memref<*xi32>
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %six = call @iota(%c6) : (index) -> memref<?xi32>
  call @printMemref1dI32(%six) : (memref<?xi32>) -> ()
  %any, %rank = call @forget_rank(%six) : (memref<?xi32>) -> (memref<*xi32>, index)
  vector.print %rank : index
  %grid = call @reshape(%any, %c2, %c3) : (memref<*xi32>, index, index) -> memref<*xi32>
  call @printMemrefShapeI32(%grid) : (memref<*xi32>) -> ()
  %count = call @element_count(%grid) : (memref<*xi32>) -> index
  vector.print %count : index

  %other = memref.alloc() : memref<2x3xi32>
  %target = memref.cast %other : memref<2x3xi32> to memref<*xi32>
  call @copy(%grid, %target) : (memref<*xi32>, memref<*xi32>) -> ()
  %ranked = memref.cast %grid : memref<*xi32> to memref<?x3xi32>
  %changed = arith.constant -7 : i32
  affine.store %changed, %ranked[1, 1] : memref<?x3xi32>
  %errors = call @verifyMemRefI32(%grid, %target) : (memref<*xi32>, memref<*xi32>) -> i64
  vector.print %errors : i64
  %is_six = arith.cmpi eq, %count, %c6 : index
  %chosen = arith.select %is_six, %target, %grid : memref<*xi32>
  call @printMemrefI32(%chosen) : (memref<*xi32>) -> ()
  call @printMemrefI32(%grid) : (memref<*xi32>) -> ()
  memref.dealloc %target : memref<*xi32>

  %grown = memref.realloc %six(%c3) : memref<?xi32> to memref<?xi32>
  call @printMemref1dI32(%grown) : (memref<?xi32>) -> ()
  return
}

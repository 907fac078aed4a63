// The number of arguments picks a fault. Each is caught at its own place, after the output before it.
// lathe: run --check-memrefs
// lathe: run --check-memrefs -- 1
// lathe: run --check-memrefs -- 1 2
// lathe: run --check-memrefs -- 1 2 3
// lathe: run --check-memrefs -- 1 2 3 4
// lathe: run --check-memrefs --target armv7 -- 1 2 3 4 5
// lathe: run --target aarch64 -- 1 2 3 4 5 6

func.func @use(%square: memref<2x2xi8>) {
  return
}

func.func @main(%count: i32, %arguments: !llvm.ptr) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %byte = arith.constant 1 : i8
  %grid = memref.alloc(%c2, %c3) : memref<?x?xi8>
  %fault = arith.index_cast %count : i32 to index
  vector.print %count : i32
  scf.index_switch %fault
  case 1 {
    // This is inside the buffer, but not inside its row.
    affine.store %byte, %grid[0, symbol(%c3)] : memref<?x?xi8>
    scf.yield
  }
  case 2 {
    %lanes = vector.load %grid[%c0, %c2] : memref<?x?xi8>, vector<2xi8>
    vector.print %lanes : vector<2xi8>
    scf.yield
  }
  case 3 {
    %part = memref.subview %grid[1, 0] [2, 2] [1, 1] : memref<?x?xi8> to memref<2x2xi8, strided<[?, 1], offset: ?>>
    memref.store %byte, %part[%c0, %c0] : memref<2x2xi8, strided<[?, 1], offset: ?>>
    scf.yield
  }
  case 4 {
    %square = memref.cast %grid : memref<?x?xi8> to memref<2x2xi8>
    func.call @use(%square) : (memref<2x2xi8>) -> ()
    scf.yield
  }
  case 5 {
    %other = memref.alloca(%c2, %c2) : memref<?x?xi8>
    memref.copy %grid, %other : memref<?x?xi8> to memref<?x?xi8>
    scf.yield
  }
  case 6 {
    %huge = arith.muli %fault, %c3 : index
    %half = arith.shli %c2, %huge : index
    %wraps = memref.alloc(%half, %half) : memref<?x?xi8>
    memref.store %byte, %wraps[%c2, %c2] : memref<?x?xi8>
    scf.yield
  }
  default {
    %is_known = arith.cmpi eq, %fault, %c0 : index
    cf.assert %is_known, "there is no fault {number}"
  }
  return %count : i32
}

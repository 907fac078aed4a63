// Nests on two views of one buffer, at every distance from far apart to the same place, forwards and backwards.

!dense = memref<?x?xi32, strided<[?, 1], offset: ?>>
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @accumulate(%from: !dense, %to: !dense) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %to, %c0 : !dense
  %columns = memref.dim %to, %c1 : !dense
  affine.for %j = 0 to %columns {
    affine.for %i = 0 to %rows {
      %x = affine.load %from[%i, %j] : !dense
      %y = affine.load %to[%i, %j] : !dense
      %product = arith.muli %x, %y : i32
      %sum = arith.addi %product, %x : i32
      affine.store %sum, %to[%i, %j] : !dense
    }
  }
  return
}

func.func @add(%from: !any, %to: !any) attributes {no_inline} {
  linalg.add ins(%from, %to : !any, !any) outs(%to : !any)
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c20 = arith.constant 20 : index
  %middle = arith.constant 200 : index
  %back = arith.constant -1 : index
  %up = arith.constant -20 : index
  %prime = arith.constant 31 : i32
  %buffer = memref.alloc() : memref<400xi32>
  %hash = affine.for %start = 70 to 330 iter_args(%so_far = %prime) -> i32 {
    affine.for %i = 0 to 400 {
      %value = arith.index_cast %i : index to i32
      affine.store %value, %buffer[%i] : memref<400xi32>
    }
    %from = memref.reinterpret_cast %buffer to offset: [%start], sizes: [%c3, %c20], strides: [%c20, 1]
        : memref<400xi32> to !dense
    %to = memref.reinterpret_cast %buffer to offset: [%middle], sizes: [%c3, %c20], strides: [%c20, 1]
        : memref<400xi32> to !dense
    func.call @accumulate(%from, %to) : (!dense, !dense) -> ()
    %mirror = memref.reinterpret_cast %buffer to offset: [%start], sizes: [%c3, %c20], strides: [%up, %back]
        : memref<400xi32> to !any
    %target = memref.cast %to : !dense to !any
    func.call @add(%mirror, %target) : (!any, !any) -> ()
    func.call @add(%target, %mirror) : (!any, !any) -> ()
    %next = affine.for %i = 0 to 400 iter_args(%before = %so_far) -> i32 {
      %value = affine.load %buffer[%i] : memref<400xi32>
      %scaled = arith.muli %before, %prime : i32
      %after = arith.addi %scaled, %value : i32
      affine.yield %after : i32
    }
    affine.yield %next : i32
  }
  vector.print %hash : i32
  return
}

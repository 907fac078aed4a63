// Globals, and every way to look at one buffer through another memref.

!strided = memref<?x?xf32, strided<[?, ?], offset: ?>>

memref.global "private" constant @table : memref<3x4xf32> =
    dense<[[0.0, 1.5, 2.0, 3.0], [4.0, 5.0, 6.0, 7.25], [8.0, 9.0, 10.0, 11.0]]>
memref.global "private" @counter : memref<i32> = dense<40>
memref.global @steps : memref<3xindex> = dense<[2, 0, 1]>
memref.global "private" @scratch : memref<4xi64> = uninitialized {alignment = 64}
memref.global "private" constant @flags : memref<4xi1> = dense<[true, false, false, true]>

func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(%ptr: memref<*xi32>)

func.func @show(%view: !strided) {
  %unranked = memref.cast %view : !strided to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}

func.func @bump() {
  %one = arith.constant 1 : i32
  %counter = memref.get_global @counter : memref<i32>
  %old = memref.load %counter[] : memref<i32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %counter[] : memref<i32>
  return
}

func.func @row(%table: memref<3x4xf32>, %i: index) -> memref<4xf32, strided<[1], offset: ?>> {
  %row = memref.subview %table[%i, 0] [1, 4] [1, 1] : memref<3x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  return %row : memref<4xf32, strided<[1], offset: ?>>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<3x4xf32>

  %corners = memref.subview %table[0, 1] [2, 2] [2, 2] : memref<3x4xf32> to memref<2x2xf32, strided<[8, 2], offset: 1>>
  %0 = memref.cast %corners : memref<2x2xf32, strided<[8, 2], offset: 1>> to !strided
  call @show(%0) : (!strided) -> ()
  %inner = memref.subview %table[%c1, %c1] [%c2, %c3] [%c1, %c1] : memref<3x4xf32> to !strided
  call @show(%inner) : (!strided) -> ()
  %turned = memref.transpose %inner (i, j) -> (j, i) : !strided to !strided
  call @show(%turned) : (!strided) -> ()

  %flat = memref.collapse_shape %table [[0, 1]] : memref<3x4xf32> into memref<12xf32>
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 2] : memref<12xf32> into memref<2x3x2xf32>
  %1 = memref.cast %cube : memref<2x3x2xf32> to memref<*xf32>
  call @printMemrefF32(%1) : (memref<*xf32>) -> ()
  %diagonal = memref.reinterpret_cast %table to offset: [%c1], sizes: [%c1, %c3], strides: [%c0, %c3]
      : memref<3x4xf32> to !strided
  call @show(%diagonal) : (!strided) -> ()

  // Several sizes of one group are dynamic, and a dimension of size 1 has a stride that leads nowhere.
  %line = memref.cast %flat : memref<12xf32> to memref<?xf32>
  %c4 = arith.constant 4 : index
  %again = memref.expand_shape %line [[0, 1]] output_shape [%c3, %c4] : memref<?xf32> into memref<?x?xf32>
  %seventh = memref.load %again[%c1, %c3] : memref<?x?xf32>
  vector.print %seventh : f32
  %tall = memref.subview %table[0, 2] [%c3, %c1] [%c1, %c1] : memref<3x4xf32> to memref<?x?xf32, strided<[?, ?], offset: 2>>
  %column = memref.collapse_shape %tall [[0, 1]]
      : memref<?x?xf32, strided<[?, ?], offset: 2>> into memref<?xf32, strided<[?], offset: 2>>
  %tenth = memref.load %column[%c2] : memref<?xf32, strided<[?], offset: 2>>
  vector.print %tenth : f32

  // A copy between two layouts, and a dense one.
  %dense = memref.alloc(%c3, %c2) {alignment = 128} : memref<?x?xf32>
  memref.copy %turned, %dense : !strided to memref<?x?xf32>
  %twin = memref.alloca() : memref<3x2xf32>
  memref.copy %dense, %twin : memref<?x?xf32> to memref<3x2xf32>
  %2 = memref.cast %twin : memref<3x2xf32> to !strided
  call @show(%2) : (!strided) -> ()
  %address = memref.extract_aligned_pointer_as_index %dense : memref<?x?xf32> -> index
  %c128 = arith.constant 128 : index
  %misalignment = arith.remui %address, %c128 : index
  vector.print %misalignment : index
  memref.dealloc %dense : memref<?x?xf32>

  %steps = memref.get_global @steps : memref<3xindex>
  %flags = memref.get_global @flags : memref<4xi1>
  %scratch = memref.get_global @scratch : memref<4xi64>
  scf.for %i = %c0 to %c3 step %c1 {
    %which = memref.load %steps[%i] : memref<3xindex>
    %row = func.call @row(%table, %which) : (memref<3x4xf32>, index) -> memref<4xf32, strided<[1], offset: ?>>
    %last = memref.load %row[%c3] : memref<4xf32, strided<[1], offset: ?>>
    vector.print %last : f32
    %flag = memref.load %flags[%i] : memref<4xi1>
    vector.print %flag : i1
    %wide = arith.index_cast %which : index to i64
    memref.store %wide, %scratch[%i] : memref<4xi64>
    func.call @bump() : () -> ()
  }
  %saved = memref.load %scratch[%c0] : memref<4xi64>
  vector.print %saved : i64
  %counter = memref.get_global @counter : memref<i32>
  %3 = memref.cast %counter : memref<i32> to memref<*xi32>
  call @printMemrefI32(%3) : (memref<*xi32>) -> ()

  // The bytes of a buffer as words.
  %bytes = memref.alloc() : memref<32xi8>
  %c8 = arith.constant 8 : index
  %words = memref.view %bytes[%c8][%c2] : memref<32xi8> to memref<?x3xi32>
  %word = arith.constant 0x01020304 : i32
  memref.store %word, %words[%c1, %c0] : memref<?x3xi32>
  %c21 = arith.constant 21 : index
  %byte = memref.load %bytes[%c21] : memref<32xi8>
  vector.print %byte : i8
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %turned
      : !strided -> memref<f32>, index, index, index, index, index
  vector.print %offset : index
  vector.print %strides#1 : index
  return
}

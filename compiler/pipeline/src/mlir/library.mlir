// What upstream's runner libraries give to MLIR programs, with the same output. `library.rs` adds the variants for each
// element type. All of it prints through C's streams, which these programs also use directly.
//
// `%words` is the address of a ranked memref's parts: allocated, aligned, offset, sizes, strides.

!printf = !llvm.func<i32 (ptr, ...)>
!print_element = (!llvm.ptr) -> ()
!visit_pair = (!llvm.ptr, !llvm.ptr, index) -> i64

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @dprintf(i32, !llvm.ptr, ...) -> i32
llvm.func @putchar(i32) -> i32
llvm.func @clock_gettime(i32, !llvm.ptr) -> i32

func.func @lathe.print.text(%text: !llvm.ptr) {
  %format = mem.constant "%s\00" align 1
  llvm.call @printf(%format, %text) vararg(!printf) : (!llvm.ptr, !llvm.ptr) -> i32
  return
}

func.func @lathe.print.signed(%value: i64) {
  %format = mem.constant "%lld\00" align 1
  llvm.call @printf(%format, %value) vararg(!printf) : (!llvm.ptr, i64) -> i32
  return
}

func.func @lathe.print.unsigned(%value: i64) {
  %format = mem.constant "%llu\00" align 1
  llvm.call @printf(%format, %value) vararg(!printf) : (!llvm.ptr, i64) -> i32
  return
}

func.func @lathe.print.float(%value: f64) {
  %format = mem.constant "%g\00" align 1
  llvm.call @printf(%format, %value) vararg(!printf) : (!llvm.ptr, f64) -> i32
  return
}

// The result of a `main` that returns a float.
func.func @lathe.print.result(%value: f64) {
  %format = mem.constant "%e\0A\00" align 1
  llvm.call @printf(%format, %value) vararg(!printf) : (!llvm.ptr, f64) -> i32
  return
}

func.func @printString(%text: !llvm.ptr) {
  call @lathe.print.text(%text) : (!llvm.ptr) -> ()
  return
}

func.func @printFlops(%flops: f64) {
  %stderr = arith.constant 2 : i32
  %billion = arith.constant 1.0e9 : f64
  %format = mem.constant "%f GFLOPS\0A\00" align 1
  %scaled = arith.divf %flops, %billion : f64
  llvm.call @dprintf(%stderr, %format, %scaled) vararg(!llvm.func<i32 (i32, ptr, ...)>) : (i32, !llvm.ptr, f64) -> i32
  return
}

func.func @nanoTime() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %realtime = arith.constant 0 : i32
  %billion = arith.constant 1000000000 : i64
  %time = mem.stack 16 align 8
  llvm.call @clock_gettime(%realtime, %time) : (i32, !llvm.ptr) -> i32
  %seconds = mem.load %time[%c0 : index] : index
  %nanoseconds = mem.load %time[%c1 : index] : index
  %whole = arith.index_castui %seconds : index to i64
  %part = arith.index_castui %nanoseconds : index to i64
  %scaled = arith.muli %whole, %billion : i64
  %sum = arith.addi %scaled, %part : i64
  return %sum : i64
}

func.func @_mlir_ciface_nanoTime() -> i64 {
  %now = call @nanoTime() : () -> i64
  return %now : i64
}

func.func @rtclock() -> f64 {
  %billion = arith.constant 1.0e9 : f64
  %now = call @nanoTime() : () -> i64
  %nanoseconds = arith.sitofp %now : i64 to f64
  %seconds = arith.divf %nanoseconds, %billion : f64
  return %seconds : f64
}

// The size and the stride of one dimension.
func.func @lathe.memref.dimension(%rank: index, %words: !llvm.ptr, %at: index) -> (index, index) {
  %c3 = arith.constant 3 : index
  %size_at = arith.addi %at, %c3 : index
  %stride_at = arith.addi %size_at, %rank : index
  %size = mem.load %words[%size_at : index] : index
  %stride = mem.load %words[%stride_at : index] : index
  return %size, %stride : index, index
}

// The address `%index * %stride` elements after `%start`.
func.func @lathe.memref.step(%start: !llvm.ptr, %index: index, %stride: index, %bytes: index) -> !llvm.ptr {
  %elements = arith.muli %index, %stride : index
  %distance = arith.muli %elements, %bytes : index
  %address = mem.offset %start[%distance * 1 : index]
  return %address : !llvm.ptr
}

func.func @lathe.memref.first(%words: !llvm.ptr, %bytes: index) -> !llvm.ptr {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %aligned = mem.load %words[%c1 : index] : !llvm.ptr
  %offset = mem.load %words[%c2 : index] : index
  %first = call @lathe.memref.step(%aligned, %offset, %c1, %bytes) : (!llvm.ptr, index, index, index) -> !llvm.ptr
  return %first : !llvm.ptr
}

// The rank and the words of the unranked memref at `%address`.
func.func @lathe.memref.open(%address: !llvm.ptr) -> (index, !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rank = mem.load %address[%c0 : index] : index
  %words = mem.load %address[%c1 : index] : !llvm.ptr
  return %rank, %words : index, !llvm.ptr
}

func.func @lathe.memref.print_words(%words: !llvm.ptr, %from: index, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %count step %c1 {
    %follows = arith.cmpi ne, %i, %c0 : index
    scf.if %follows {
      vector.print punctuation <comma>
    }
    %at = arith.addi %from, %i : index
    %word = mem.load %words[%at : index] : index
    %wide = arith.index_cast %word : index to i64
    vector.print %wide : i64 punctuation <no_punctuation>
  }
  return
}

func.func @lathe.memref.print_shape(%rank: index, %words: !llvm.ptr) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %format = mem.constant "Memref base@ = %#llx rank = %lld offset = \00" align 1
  %aligned = mem.load %words[%c1 : index] : index
  %base = arith.index_castui %aligned : index to i64
  %wide_rank = arith.index_cast %rank : index to i64
  llvm.call @printf(%format, %base, %wide_rank) vararg(!printf) : (!llvm.ptr, i64, i64) -> i32
  call @lathe.memref.print_words(%words, %c2, %c1) : (!llvm.ptr, index, index) -> ()
  vector.print str " sizes = ["
  call @lathe.memref.print_words(%words, %c3, %rank) : (!llvm.ptr, index, index) -> ()
  vector.print str "] strides = ["
  %strides = arith.addi %c3, %rank : index
  call @lathe.memref.print_words(%words, %strides, %rank) : (!llvm.ptr, index, index) -> ()
  vector.print str "]"
  return
}

// Prints the part of a memref that starts at `%start` and has the dimensions from `%at` on.
func.func @lathe.memref.print_part(
    %rank: index, %words: !llvm.ptr, %bytes: index, %element: !print_element, %at: index, %start: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_element = arith.cmpi eq, %at, %rank : index
  loop.if %is_element {
    func.call_indirect %element(%start) : !print_element
    loop.return
  }
  %size, %stride = call @lathe.memref.dimension(%rank, %words, %at) : (index, !llvm.ptr, index) -> (index, index)
  %next = arith.addi %at, %c1 : index
  vector.print str "["
  scf.for %i = %c0 to %size step %c1 {
    %follows = arith.cmpi ne, %i, %c0 : index
    scf.if %follows {
      vector.print punctuation <comma>
      %has_rows = arith.cmpi ne, %next, %rank : index
      scf.if %has_rows {
        vector.print punctuation <newline>
      }
      scf.for %space = %c0 to %next step %c1 {
        vector.print str " "
      }
    }
    %part = func.call @lathe.memref.step(%start, %i, %stride, %bytes) : (!llvm.ptr, index, index, index) -> !llvm.ptr
    func.call @lathe.memref.print_part(%rank, %words, %bytes, %element, %next, %part)
        : (index, !llvm.ptr, index, !print_element, index, !llvm.ptr) -> ()
  }
  vector.print str "]"
  return
}

func.func @lathe.memref.print(%rank: index, %words: !llvm.ptr, %bytes: index, %element: !print_element) {
  %c0 = arith.constant 0 : index
  call @lathe.memref.print_shape(%rank, %words) : (index, !llvm.ptr) -> ()
  vector.print str " data = \n"
  %is_scalar = arith.cmpi eq, %rank, %c0 : index
  scf.if %is_scalar {
    vector.print str "["
  }
  %first = call @lathe.memref.first(%words, %bytes) : (!llvm.ptr, index) -> !llvm.ptr
  call @lathe.memref.print_part(%rank, %words, %bytes, %element, %c0, %first)
      : (index, !llvm.ptr, index, !print_element, index, !llvm.ptr) -> ()
  scf.if %is_scalar {
    vector.print str "]"
  }
  vector.print punctuation <newline>
  return
}

// Sums what `%visit` gives for each pair of elements of two parts of memrefs of one shape.
func.func @lathe.memref.zip_parts(%rank: index, %a: !llvm.ptr, %b: !llvm.ptr, %bytes: index, %visit: !visit_pair,
    %at: index, %a_start: !llvm.ptr, %b_start: !llvm.ptr) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.constant 0 : i64
  %is_element = arith.cmpi eq, %at, %rank : index
  loop.if %is_element {
    %one = func.call_indirect %visit(%a_start, %b_start, %bytes) : !visit_pair
    loop.return %one : i64
  }
  %size, %a_stride = call @lathe.memref.dimension(%rank, %a, %at) : (index, !llvm.ptr, index) -> (index, index)
  %same, %b_stride = call @lathe.memref.dimension(%rank, %b, %at) : (index, !llvm.ptr, index) -> (index, index)
  %next = arith.addi %at, %c1 : index
  %total = scf.for %i = %c0 to %size step %c1 iter_args(%sum = %none) -> i64 {
    %x = func.call @lathe.memref.step(%a_start, %i, %a_stride, %bytes) : (!llvm.ptr, index, index, index) -> !llvm.ptr
    %y = func.call @lathe.memref.step(%b_start, %i, %b_stride, %bytes) : (!llvm.ptr, index, index, index) -> !llvm.ptr
    %part = func.call @lathe.memref.zip_parts(%rank, %a, %b, %bytes, %visit, %next, %x, %y)
        : (index, !llvm.ptr, !llvm.ptr, index, !visit_pair, index, !llvm.ptr, !llvm.ptr) -> i64
    %more = arith.addi %sum, %part : i64
    scf.yield %more : i64
  }
  return %total : i64
}

// The same for two whole unranked memrefs, given by address. The sum is -1 if their shapes differ.
func.func @lathe.memref.zip(%first: !llvm.ptr, %second: !llvm.ptr, %bytes: index, %visit: !visit_pair) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %unlike = arith.constant -1 : i64
  %rank, %a = call @lathe.memref.open(%first) : (!llvm.ptr) -> (index, !llvm.ptr)
  %other_rank, %b = call @lathe.memref.open(%second) : (!llvm.ptr) -> (index, !llvm.ptr)
  %ranks_differ = arith.cmpi ne, %rank, %other_rank : index
  loop.if %ranks_differ {
    loop.return %unlike : i64
  }
  loop.for %at = %c0 ult %rank step %c1 : index {
    %x:2 = func.call @lathe.memref.dimension(%rank, %a, %at) : (index, !llvm.ptr, index) -> (index, index)
    %y:2 = func.call @lathe.memref.dimension(%rank, %b, %at) : (index, !llvm.ptr, index) -> (index, index)
    %sizes_differ = arith.cmpi ne, %x#0, %y#0 : index
    loop.if %sizes_differ {
      loop.return %unlike : i64
    }
  }
  %a_start = call @lathe.memref.first(%a, %bytes) : (!llvm.ptr, index) -> !llvm.ptr
  %b_start = call @lathe.memref.first(%b, %bytes) : (!llvm.ptr, index) -> !llvm.ptr
  %sum = call @lathe.memref.zip_parts(%rank, %a, %b, %bytes, %visit, %c0, %a_start, %b_start)
      : (index, !llvm.ptr, !llvm.ptr, index, !visit_pair, index, !llvm.ptr, !llvm.ptr) -> i64
  return %sum : i64
}

func.func @lathe.memref.copy_element(%source: !llvm.ptr, %target: !llvm.ptr, %bytes: index) -> i64 {
  %none = arith.constant 0 : i64
  mem.copy %bytes * 1 from %source to %target : index
  return %none : i64
}

// Upstream's lowering of `memref.copy` calls this.
func.func @memrefCopy(%bytes: index, %source: !llvm.ptr, %target: !llvm.ptr) {
  %copy = constant @lathe.memref.copy_element : !visit_pair
  call @lathe.memref.zip(%source, %target, %bytes, %copy) : (!llvm.ptr, !llvm.ptr, index, !visit_pair) -> i64
  return
}

// LLVM calls these two to round to `bf16`, and libgcc has them only from version 13 on.
func.func @__truncsfbf2(%value: f32) -> bf16 {
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %below_half = arith.constant 0x7FFF : i32
  %quiet = arith.constant 0x400000 : i32
  %bits = arith.bitcast %value : f32 to i32
  %kept = arith.shrui %bits, %c16 : i32
  %odd = arith.andi %kept, %c1 : i32
  %bias = arith.addi %below_half, %odd : i32
  %rounded = arith.addi %bits, %bias : i32
  %is_nan = arith.cmpf uno, %value, %value : f32
  %nan = arith.ori %bits, %quiet : i32
  %chosen = arith.select %is_nan, %nan, %rounded : i32
  %high = arith.shrui %chosen, %c16 : i32
  %narrow = arith.trunci %high : i32 to i16
  %result = arith.bitcast %narrow : i16 to bf16
  return %result : bf16
}

// A double that `f32` cannot hold first goes to its odd neighbour there, so that the second rounding sees no false tie.
func.func @__truncdfbf2(%value: f64) -> bf16 {
  %nearest = arith.truncf %value : f64 to f32
  %back = arith.extf %nearest : f32 to f64
  %size = math.absf %value : f64
  %nearest_size = math.absf %back : f64
  %grew = arith.cmpf ogt, %nearest_size, %size : f64
  %inexact = arith.cmpf one, %back, %value : f64
  %bits = arith.bitcast %nearest : f32 to i32
  %excess = arith.extui %grew : i1 to i32
  %cut = arith.subi %bits, %excess : i32
  %sticky = arith.extui %inexact : i1 to i32
  %odd = arith.ori %cut, %sticky : i32
  %single = arith.bitcast %odd : i32 to f32
  %result = call @__truncsfbf2(%single) : (f32) -> bf16
  return %result : bf16
}

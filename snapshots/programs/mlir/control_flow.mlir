// Each `scf` op, branches that pass memrefs, function values, and the `index` dialect. It starts at `@entry`.

module @outer attributes {test.note = "nested"} {
  func.func private @printI64(i64)
  func.func private @printNewline()

  func.func @show(%value: index) {
    %wide = arith.index_cast %value : index to i64
    call @printI64(%wide) : (i64) -> ()
    call @printNewline() : () -> ()
    return
  }

  func.func @collatz(%start: index) -> index {
    %c0 = index.constant 0
    %c1 = index.constant 1
    %c3 = index.constant 3
    %end:2 = scf.while (%n = %start, %steps = %c0) : (index, index) -> (index, index) {
      %goes_on = index.cmp ugt(%n, %c1)
      scf.condition(%goes_on) %steps, %n : index, index
    } do {
    ^body(%steps: index, %n: index):
      %low = index.and %n, %c1
      %is_even = index.cmp eq(%low, %c0)
      %next = scf.if %is_even -> index {
        %half = index.shru %n, %c1
        scf.yield %half : index
      } else {
        %triple = index.mul %n, %c3
        %odd = index.add %triple, %c1
        scf.yield %odd : index
      }
      %more = index.add %steps, %c1
      scf.yield %next, %more : index, index
    }
    return %end#0 : index
  }

  func.func @classify(%n: index) -> index {
    %class = scf.index_switch %n -> index
    case 7 {
      %0 = index.constant -7
      %c2 = index.constant 2
      %1 = index.floordivs %0, %c2
      scf.yield %1 : index
    }
    case -1 {
      %0 = index.constant 7
      %c2 = index.constant 2
      %1 = index.ceildivs %0, %c2
      scf.yield %1 : index
    }
    case 3 {
      %0 = func.call @collatz(%n) : (index) -> index
      scf.yield %0 : index
    }
    default {
      %0 = index.constant 100
      %1 = index.maxs %n, %0
      scf.yield %1 : index
    }
    return %class : index
  }

  func.func @pick(%which: i32, %a: memref<2xindex>, %b: memref<2xindex>) -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    cf.switch %which : i32, [default: ^swap(%a, %b : memref<2xindex>, memref<2xindex>),
                             1: ^read(%b, %c1 : memref<2xindex>, index),
                             2: ^read(%a, %c0 : memref<2xindex>, index)]
  ^read(%from: memref<2xindex>, %at: index):
    %value = memref.load %from[%at] : memref<2xindex>
    cf.switch %which : i32, [default: ^done(%value : index)]
  ^done(%result: index):
    return %result : index
  ^swap(%x: memref<2xindex>, %y: memref<2xindex>):
    %first = memref.load %x[%c0] : memref<2xindex>
    %is_odd = arith.index_cast %first : index to i1
    cf.cond_br %is_odd, ^swap(%y, %x : memref<2xindex>, memref<2xindex>), ^read(%x, %c0 : memref<2xindex>, index)
  }

  func.func @with_branches(%n: index) -> index {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> index {
      %term = scf.execute_region -> index {
        %is_first = arith.cmpi eq, %i, %c0 : index
        cf.cond_br %is_first, ^first, ^later
      ^first:
        scf.yield %n : index
      ^later:
        scf.yield %i : index
      }
      %next = arith.addi %sum, %term : index
      scf.yield %next : index
    }
    return %total : index
  }

  // Each trip has a cell of its own, and reads that of the trip before.
  func.func @fibonacci(%limit: index) -> index {
    %c1 = arith.constant 1 : index
    %first = memref.alloca() : memref<index>
    memref.store %c1, %first[] : memref<index>
    %last:2 = scf.while (%older = %first, %newer = %first) : (memref<index>, memref<index>) -> (memref<index>, memref<index>) {
      %cell = memref.alloca() : memref<index>
      %x = memref.load %older[] : memref<index>
      %y = memref.load %newer[] : memref<index>
      %sum = arith.addi %x, %y : index
      memref.store %sum, %cell[] : memref<index>
      %goes_on = arith.cmpi ult, %sum, %limit : index
      scf.condition(%goes_on) %newer, %cell : memref<index>, memref<index>
    } do {
    ^body(%older: memref<index>, %newer: memref<index>):
      scf.yield %older, %newer : memref<index>, memref<index>
    }
    %below = memref.load %last#0[] : memref<index>
    return %below : index
  }

  func.func @entry() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c9 = arith.constant 9 : index
    %before = arith.constant -1 : index
    %classify = func.constant @classify : (index) -> index
    scf.for %i = %before to %c9 step %c2 {
      %class = func.call_indirect %classify(%i) : (index) -> index
      func.call @show(%class) : (index) -> ()
    }

    %all:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%c9, %c9) step (%c2, %c1) init (%c0, %c0) -> (index, index) {
      %product = arith.muli %i, %j : index
      scf.reduce(%product, %product : index, index) {
      ^sum(%lhs: index, %rhs: index):
        %sum = arith.addi %lhs, %rhs : index
        scf.reduce.return %sum : index
      }, {
      ^most(%lhs: index, %rhs: index):
        %most = arith.maxui %lhs, %rhs : index
        scf.reduce.return %most : index
      }
    }
    call @show(%all#0) : (index) -> ()
    call @show(%all#1) : (index) -> ()

    %a = memref.alloca() : memref<2xindex>
    %b = memref.alloca() : memref<2xindex>
    scf.forall (%i) in (2) {
      %odd = arith.addi %i, %c9 : index
      %even = arith.addi %i, %c2 : index
      memref.store %odd, %a[%i] : memref<2xindex>
      memref.store %even, %b[%i] : memref<2xindex>
    }
    %first = arith.constant 0 : i32
    %step = arith.constant 1 : i32
    %cases = arith.constant 3 : i32
    scf.for %which = %first to %cases step %step : i32 {
      %picked = func.call @pick(%which, %a, %b) : (i32, memref<2xindex>, memref<2xindex>) -> index
      func.call @show(%picked) : (index) -> ()
    }

    %low = arith.constant 120 : i8
    %high = arith.constant 140 : i8
    %seven = arith.constant 7 : i8
    scf.for unsigned %byte = %low to %high step %seven : i8 {
      vector.print %byte : i8
    }
    %scoped = memref.alloca_scope -> index {
      %room = memref.alloca(%c9) : memref<?xindex>
      memref.store %c9, %room[%c2] : memref<?xindex>
      %kept = memref.load %room[%c2] : memref<?xindex>
      memref.alloca_scope.return %kept : index
    }
    %total = call @with_branches(%scoped) : (index) -> index
    call @show(%total) : (index) -> ()
    %fibonacci = call @fibonacci(%total) : (index) -> index
    call @show(%fibonacci) : (index) -> ()
    return
  }
}

// A map with effects is not fused, and it panics at the first element that an input lacks.
// lathe: opt --remarks --passes fuse-maps,canonicalize
// lathe: run

func.func @main() {
  %count = arith.constant 4 : index
  %numbers = arr.iota %count : !arr.array<i32>
  %same = arr.shift %numbers by 0 : !arr.array<i32>
  %tail = arr.shift %numbers by 2 : !arr.array<i32>
  %sums = arr.map %same, %tail : !arr.array<i32>, !arr.array<i32> -> !arr.array<i32> {
  ^each(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    vector.print %sum : i32
    arr.yield %sum : i32
  }
  %last = arr.reduce %count : index over %sums : !arr.array<i32> {
  ^each(%earlier: index, %x: i32):
    %wide = arith.index_cast %x : i32 to index
    arr.yield %wide : index
  }
  vector.print %last : index
  return
}

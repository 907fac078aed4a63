// lathe: check

func.func private @nested(!arr.array<!arr.array<i8>>)

func.func @not_an_array(%x: i32) {
  %0 = arr.shift %x by 1 : i32
  return
}

func.func @counts_in_floats(%count: index) {
  %0 = arr.iota %count : !arr.array<f32>
  return
}

func.func @wrong_argument(%a: !arr.array<f32>) {
  %0 = arr.map %a : !arr.array<f32> -> !arr.array<i32> {
  ^each(%x: i32):
    arr.yield %x : i32
  }
  return
}

func.func @wrong_result(%a: !arr.array<f32>, %init: i32) {
  %0 = arr.reduce %init : i32 over %a : !arr.array<f32> {
  ^each(%sum: i32, %x: f32):
    arr.yield %x : f32
  }
  return
}

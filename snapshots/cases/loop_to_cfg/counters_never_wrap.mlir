// lathe: opt --passes loop-to-cfg
// Only the first loop can test the value after its last trip. In the others that value may not fit the type.
func.func private @work(i8)

func.func @exclusive(%from: i8, %to: i8) {
  %one = arith.constant 1 : i8
  loop.for %i = %from slt %to step %one : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  return
}

func.func @inclusive(%from: i8, %to: i8) {
  %one = arith.constant 1 : i8
  loop.for %i = %from ule %to step %one : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  return
}

func.func @run_time_stride(%from: i8, %to: i8, %step: i8) {
  loop.for %i = %from sgt %to step %step : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  return
}

func.func @falling_stride(%from: i8, %to: i8) {
  %three = arith.constant 3 : i8
  loop.for %i = %from uge %to step %three : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  return
}

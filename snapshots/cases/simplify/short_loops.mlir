// lathe: opt --passes simplify
// The first loop has no trip. The second has one, since its next value would wrap. The third has two.
func.func private @work(i8)

func.func @short() {
  %low = arith.constant 3 : i8
  %high = arith.constant -1 : i8
  %far = arith.constant -3 : i8
  %just = arith.constant -4 : i8
  loop.for %i = %low sle %high step %low : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  loop.for %i = %low ule %high step %far : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  loop.for %i = %low ule %high step %just : i8 {
    func.call @work(%i) : (i8) -> ()
  }
  return
}

// Arithmetic that needs upstream's expansions or libm, narrow floats, complex numbers, atomics, and C's own output.

llvm.mlir.global internal constant @format("%d from C\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
func.func private @printF64(f64)
func.func private @printComma()
func.func private @printNewline()
func.func private @rtclock() -> f64
func.func private @printMemrefC32(memref<*xcomplex<f32>>) attributes {llvm.emit_c_interface}

// This is not the `exp` that `math.exp` calls.
func.func @exp(%x: f64) -> f64 attributes {no_inline} {
  %y = math.exp %x : f64
  %z = arith.negf %y : f64
  return %z : f64
}

func.func @floats(%x: f64) attributes {no_inline} {
  %two = arith.constant 2.0 : f64
  %three = arith.constant 3 : i32
  %0 = call @exp(%x) : (f64) -> f64
  %1 = math.erf %x : f64
  %2 = math.atan2 %x, %two : f64
  %3 = math.fpowi %x, %three : f64, i32
  %4 = math.clampf %0 to [%x, %two] : f64
  %5 = arith.remf %two, %x : f64
  call @printF64(%0) : (f64) -> ()
  call @printComma() : () -> ()
  call @printF64(%1) : (f64) -> ()
  call @printNewline() : () -> ()
  vector.print %2 : f64
  vector.print %3 : f64
  vector.print %4 : f64
  vector.print %5 : f64
  %single = arith.truncf %x : f64 to f32
  %half = arith.truncf %single : f32 to f16
  %square = arith.mulf %half, %half : f16
  %6 = arith.extf %square : f16 to f32
  vector.print %6 : f32
  %brain = arith.truncf %single : f32 to bf16
  %7 = arith.extf %brain : bf16 to f32
  vector.print %7 : f32

  %z = complex.create %single, %6 : complex<f32>
  %z2 = complex.mul %z, %z : complex<f32>
  %cell = memref.alloca() : memref<complex<f32>>
  memref.store %z2, %cell[] : memref<complex<f32>>
  %any = memref.cast %cell : memref<complex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%any) : (memref<*xcomplex<f32>>) -> ()
  return
}

func.func @integers(%n: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %0 = math.ipowi %n, %three : i32
  %1 = arith.floordivsi %0, %three : i32
  %low, %high = arith.mului_extended %1, %1 : i32
  %cell = memref.alloca() : memref<1xi32>
  memref.store %high, %cell[%c0] : memref<1xi32>
  %old = memref.atomic_rmw addi %1, %cell[%c0] : (i32, memref<1xi32>) -> i32
  %older = memref.generic_atomic_rmw %cell[%c0] : memref<1xi32> {
  ^update(%current: i32):
    %tripled = arith.muli %current, %three : i32
    memref.atomic_yield %tripled : i32
  }
  %now = memref.load %cell[%c0] : memref<1xi32>
  vector.print %old : i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %now) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  vector.print %low : i32
  return
}

func.func @main() {
  %started = call @rtclock() : () -> f64
  %x = arith.constant 0.7 : f64
  %n = arith.constant -5 : i32
  call @floats(%x) : (f64) -> ()
  call @integers(%n) : (i32) -> ()
  %ended = call @rtclock() : () -> f64
  %went_on = arith.cmpf oge, %ended, %started : f64
  vector.print %went_on : i1
  return
}

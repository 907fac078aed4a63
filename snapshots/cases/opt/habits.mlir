// `mlir-opt`'s ways to name passes, mixed with Lathe's. `affine-loop-unroll` is a pass for functions.
// lathe: opt --affine-loop-unroll=unroll-factor=2 -cse --raise-upstream --passes simplify
// lathe: opt --pass-pipeline=builtin.module(func.func(lower-affine,canonicalize{top-down=true}),raise-upstream) --print-ir-before-all --print-ir-after-all -o /dev/null
// lathe: opt --mlir-print-op-generic -mlir-print-debuginfo
// lathe: opt --no-such-pass
// lathe: opt --cse=no-such-option

func.func @fill(%buffer: memref<4xi8>, %value: i8) {
  affine.for %i = 0 to 4 {
    affine.store %value, %buffer[%i] : memref<4xi8>
  }
  return
}

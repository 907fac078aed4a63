// Each rule of the `mem` dialect's verifiers, broken once.
// lathe: check

func.func @narrow_index(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.load %p[%b : i8] : f32
  return
}

func.func @struct_element(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.load %p[%i : i64] : !llvm.struct<(i8, i8)>
  return
}

func.func @base_is_no_pointer(%p: !llvm.ptr, %i: i64, %b: i8) {
  "mem.store"(%b, %i, %i) : (i8, i64, i64) -> ()
  return
}

func.func @no_stride(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = "mem.offset"(%p, %i) : (!llvm.ptr, i64) -> !llvm.ptr
  return
}

func.func @length_of_another_width(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0:2 = "mem.row"(%p, %i, %i) : (!llvm.ptr, i64, i64) -> (!llvm.ptr, i32)
  return
}

func.func @size_is_no_number(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.stack bytes align 8
  return
}

func.func @odd_alignment(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.stack 8 align 3
  return
}

func.func @no_alignment(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.constant "" align 0
  return
}

func.func @huge_alignment(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = mem.global "g" 8 align 8192
  return
}

func.func @opaque_changes_the_type(%p: !llvm.ptr, %i: i64, %b: i8) {
  %0 = "mem.opaque"(%i) : (i64) -> i8
  return
}

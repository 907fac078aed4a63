// lathe: opt --passes rotate-loops --remarks
// The test is too long to copy.
func.func @long_test(%x: i32) -> i32 {
  cf.br ^head(%x : i32)
^head(%v0: i32):
  %v1 = arith.muli %v0, %v0 : i32
  %v2 = arith.muli %v1, %v0 : i32
  %v3 = arith.muli %v2, %v0 : i32
  %v4 = arith.muli %v3, %v0 : i32
  %v5 = arith.muli %v4, %v0 : i32
  %v6 = arith.muli %v5, %v0 : i32
  %v7 = arith.muli %v6, %v0 : i32
  %v8 = arith.muli %v7, %v0 : i32
  %v9 = arith.muli %v8, %v0 : i32
  %v10 = arith.muli %v9, %v0 : i32
  %v11 = arith.muli %v10, %v0 : i32
  %v12 = arith.muli %v11, %v0 : i32
  %v13 = arith.muli %v12, %v0 : i32
  %v14 = arith.muli %v13, %v0 : i32
  %v15 = arith.muli %v14, %v0 : i32
  %v16 = arith.muli %v15, %v0 : i32
  %v17 = arith.muli %v16, %v0 : i32
  %v18 = arith.muli %v17, %v0 : i32
  %v19 = arith.muli %v18, %v0 : i32
  %v20 = arith.muli %v19, %v0 : i32
  %v21 = arith.muli %v20, %v0 : i32
  %v22 = arith.muli %v21, %v0 : i32
  %v23 = arith.muli %v22, %v0 : i32
  %v24 = arith.muli %v23, %v0 : i32
  %v25 = arith.muli %v24, %v0 : i32
  %v26 = arith.muli %v25, %v0 : i32
  %v27 = arith.muli %v26, %v0 : i32
  %v28 = arith.muli %v27, %v0 : i32
  %v29 = arith.muli %v28, %v0 : i32
  %v30 = arith.muli %v29, %v0 : i32
  %v31 = arith.muli %v30, %v0 : i32
  %more = arith.cmpi slt, %v31, %x : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.divui %v31, %x : i32
  cf.br ^head(%next : i32)
^exit:
  return %v0 : i32
}

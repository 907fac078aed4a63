// Each kind of item is found, and a function is compiled with just those that it names.
// lathe: build -O0 --emit loop --function twice
// lathe: build --emit header -o -
!word = i32
#two = 2 : !word
#unused = affine_set<(i) : (i >= 0, -i + 9 >= 0)>
module @named attributes {my.note = "a } in a string"} {
  llvm.mlir.global internal constant @text("{\00")
  func.func private @elsewhere(!word) -> !word
  func.func @twice(%x: !word) -> !word attributes {no_inline} {
    // A } in a comment, and the words func.func.
    %two = arith.constant #two
    %y = call @"with space"(%x) : (!word) -> !word
    %z = arith.muli %y, %two {note = "}"} : !word
    return %z : !word
  }
  "func.func"() <{sym_name = "with space", function_type = (i32) -> i32}> ({
  ^entry(%x: i32):
    %y = "func.call"(%x) <{callee = @elsewhere}> : (i32) -> i32
    "func.return"(%y) : (i32) -> ()
  }) : () -> ()
}

; It parses, and LLVM's verifier rejects it.
; lathe: run

define i32 @main() {
  %early = add i32 %late, 1
  %late = add i32 0, 1
  ret i32 %early
}

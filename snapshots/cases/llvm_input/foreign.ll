; lathe: build --emit asm --target x86_64
; lathe: run --target armv7
; lathe: build --emit header -o -

target triple = "armv7-unknown-linux-gnueabihf"

define i32 @main() {
  ret i32 7
}

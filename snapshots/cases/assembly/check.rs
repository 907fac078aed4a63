// A check is a compare and a branch, and its panic is out of the way. Only that path saves a register.
// lathe: build --function at --emit asm --target x86_64
// lathe: build --function at --emit asm --target aarch64
// lathe: build --function at --emit asm --target armv7
pub fn at(values: &[f32], index: usize) -> f32 {
    values[index]
}

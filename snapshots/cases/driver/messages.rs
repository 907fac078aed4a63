// lathe: check
// lathe: check --message-format json
pub fn half(x: u32) -> f32 {
    x / 2
}

// The loop is rotated. The first check is proved, and the one whose index is loaded stays.
// lathe: build --target x86_64 --function follow --emit optimized
// lathe: explain --target x86_64
pub fn follow(next: &[u8], steps: &[u8; 256], mut at: usize) -> usize {
    while at != 0 {
        at = next[steps[at & 255] as usize] as usize;
    }
    at
}

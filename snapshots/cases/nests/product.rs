// A product with its sum in the middle is exchanged, blocked, packed and tiled, as wide as each target allows.
// lathe: explain --cpu haswell --target x86_64
// lathe: explain --target aarch64
// lathe: explain --target armv7 --cpu cortex-a9
pub fn product(n: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    for i in 0..n {
        for k in 0..n {
            for j in 0..n {
                c[i * n + j] += a[i * n + k] * b[k * n + j];
            }
        }
    }
}

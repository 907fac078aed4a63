// Each target uses its own vectors. NEON on ARMv7 flushes subnormals, so there the floats stay scalar.
// lathe: build --function add --emit asm --target x86_64 --cpu x86-64-v3
// lathe: build --function add --emit asm --target aarch64
// lathe: build --function add --emit asm --target armv7 --cpu cortex-a9
pub fn add(sums: &mut [f32; 4], terms: &[f32; 4]) {
    for i in 0..4 {
        sums[i] += terms[i];
    }
}

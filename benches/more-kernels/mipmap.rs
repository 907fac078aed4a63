//! Builds the mipmap chain of an RGBA texture by averaging 2x2 blocks.

use std::hint::black_box;

/// Writes the next smaller level of a square texture whose side is `size`.
#[inline(never)]
fn kernel(src: &[u8], size: usize, dst: &mut [u8]) {
    let half = size / 2;
    for y in 0..half {
        for x in 0..half {
            let top = (2 * y * size + 2 * x) * 4;
            let bottom = top + size * 4;
            for c in 0..4 {
                let sum =
                    src[top + c] as u32 + src[top + 4 + c] as u32 + src[bottom + c] as u32 + src[bottom + 4 + c] as u32;
                dst[(y * half + x) * 4 + c] = ((sum + 2) / 4) as u8;
            }
        }
    }
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let side: usize = black_box(512);
    let reps: usize = black_box(1700);

    let mut rng = 1983;
    let mut chain = vec![0u8; side * side * 4 * 4 / 3];
    for v in chain.iter_mut().take(side * side * 4) {
        *v = (xorshift(&mut rng) >> 11) as u8;
    }
    for rep in 0..reps {
        chain[rep * 61 % (side * side * 4)] ^= 0x55;
        let mut size = side;
        let mut start = 0;
        while size > 1 {
            let end = start + size * size * 4;
            let (done, rest) = chain.split_at_mut(end);
            kernel(&done[start..], size, rest);
            start = end;
            size /= 2;
        }
    }
    let hash = chain.iter().fold(0u32, |h, &v| h.wrapping_mul(16777619) ^ v as u32);
    println!("mipmap {hash:x}");
}

//! In-place fast Walsh-Hadamard transform, scaled so that it is its own inverse.

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &mut [f32]) {
    let n = a.len();
    let mut h = 1;
    while h < n {
        for i in (0..n).step_by(2 * h) {
            for j in i..i + h {
                let x = a[j];
                let y = a[j + h];
                a[j] = x + y;
                a[j + h] = x - y;
            }
        }
        h *= 2;
    }
    let scale = 1.0 / (n as f32).sqrt();
    for v in a.iter_mut() {
        *v *= scale;
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let n: usize = black_box(8192);
    let reps: usize = black_box(5000);

    let mut seed = 1923;
    let mut signal = vec![0.0f32; n];
    for v in signal.iter_mut() {
        *v = (next(&mut seed) % 2001) as f32 / 1000.0 - 1.0;
    }
    for _ in 0..reps {
        kernel(&mut signal);
    }
    let hash = signal.iter().fold(0u32, |h, v| h.rotate_left(5) ^ v.to_bits());
    println!("walsh_hadamard {hash:x}");
}

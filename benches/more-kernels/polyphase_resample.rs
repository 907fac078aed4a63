//! Rational sample-rate conversion of 16-bit audio with a bank of Q14 polyphase filters.

use std::hint::black_box;

#[inline(never)]
fn kernel(input: &[i16], bank: &[Vec<i16>], down: usize, output: &mut [i16]) {
    let up = bank.len();
    for (n, out) in output.iter_mut().enumerate() {
        let position = n * down;
        let filter = &bank[position % up];
        let window = &input[position / up..];
        let acc: i32 = filter.iter().zip(window.iter()).map(|(&h, &x)| h as i32 * x as i32).sum();
        *out = ((acc + (1 << 13)) >> 14).clamp(-32768, 32767) as i16;
    }
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let up: usize = black_box(160);
    let down: usize = black_box(147);
    let taps: usize = black_box(32);
    let n: usize = black_box(44_100);
    let reps: usize = black_box(1100);

    let mut bank = vec![vec![0i16; taps]; up];
    let half = taps as f64 / 2.0;
    for phase in 0..up {
        for k in 0..taps {
            let t = k as f64 + 1.0 - half - (phase as f64 + 0.5) / up as f64;
            let x = std::f64::consts::PI * t;
            bank[phase][k] = (16384.0 * x.sin() / x * (1.0 - t.abs() / half)) as i16;
        }
    }
    let mut seed = 441;
    let mut input = vec![0i16; n + taps];
    for x in input.iter_mut() {
        *x = (next(&mut seed) % 30_000) as i16 - 15_000;
    }
    let mut output = vec![0i16; n * up / down];
    for _ in 0..reps {
        kernel(black_box(&input), &bank, down, &mut output);
    }
    let hash = output.iter().fold(0u64, |h, &y| h.wrapping_mul(257).wrapping_add(y as u64));
    println!("polyphase_resample {hash:x}");
}

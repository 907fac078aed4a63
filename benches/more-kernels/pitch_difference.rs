//! Pitch period of each frame of speech, by the average magnitude difference function.

use std::hint::black_box;

#[inline(never)]
pub fn best_period(frame: &[i16], shortest: usize, longest: usize) -> (usize, u32) {
    let window = frame.len() - longest;
    let mut best = (0, u32::MAX);
    for period in shortest..=longest {
        let gap: u32 = frame[..window].iter().zip(&frame[period..]).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum();
        if gap < best.1 {
            best = (period, gap);
        }
    }
    best
}

fn next_random(s: &mut u64) -> u32 {
    *s = s.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(97);
    (*s >> 35) as u32
}

fn main() {
    let frame: usize = black_box(880);
    let frames: usize = black_box(160);
    let shortest: usize = black_box(40);
    let longest: usize = black_box(90);
    let takes: u32 = black_box(100);

    let mut seed = 63352;
    let mut speech = vec![0i16; frame * frames];
    for t in 0..speech.len() {
        let period = 45 + t / frame % 40;
        speech[t] = (t % period * 200) as i16 - 8000 + (next_random(&mut seed) % 900) as i16;
    }

    let mut sum = 0u64;
    for _ in 0..takes {
        for part in speech.chunks_exact(frame) {
            let (period, gap) = best_period(black_box(part), shortest, longest);
            sum = sum.wrapping_mul(92821).wrapping_add(period as u64 + gap as u64);
        }
    }
    println!("pitch_difference {sum:x}");
}

//! Power at each of the eight telephone keypad tones in every frame of 16-bit audio, by Goertzel's recurrence.

use std::f64::consts::PI;
use std::hint::black_box;

const TONES: [f64; 8] = [697.0, 770.0, 852.0, 941.0, 1209.0, 1336.0, 1477.0, 1633.0];

#[inline(never)]
fn kernel(audio: &[i16], frame_len: usize, coeffs: &[f64; 8], power: &mut [[f64; 8]]) {
    for (f, frame) in audio.chunks_exact(frame_len).enumerate() {
        for tone in 0..8 {
            let c = coeffs[tone];
            let mut s1 = 0.0;
            let mut s2 = 0.0;
            for &sample in frame {
                let s0 = f64::from(sample) / 32768.0 + c * s1 - s2;
                s2 = s1;
                s1 = s0;
            }
            power[f][tone] = s1 * s1 + s2 * s2 - c * s1 * s2;
        }
    }
}

fn main() {
    let frame_len: usize = black_box(205);
    let frames: usize = black_box(300);
    let repeats: usize = black_box(210);
    let mut coeffs = [0.0; 8];
    for i in 0..8 {
        coeffs[i] = 2.0 * (2.0 * PI * TONES[i] / 8000.0).cos();
    }
    let mut seed = 1958;
    let mut audio = vec![0i16; frames * frame_len];
    for (n, sample) in audio.iter_mut().enumerate() {
        let phase = 2.0 * PI * TONES[n / frame_len % 8] * n as f64 / 8000.0;
        *sample = (9000.0 * phase.sin()) as i16 + (next(&mut seed) % 2001) as i16 - 1000;
    }
    let mut power = vec![[0.0; 8]; frames];
    for _ in 0..repeats {
        kernel(black_box(&audio), frame_len, &coeffs, &mut power);
    }
    let mut total = 0.0;
    for row in &power {
        total += row.iter().sum::<f64>();
    }
    println!("goertzel {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}

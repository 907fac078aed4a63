//! Decodes interleaved four-channel ambisonic audio to 16-bit feeds for a ring of speakers.

use std::hint::black_box;

#[inline(never)]
pub fn decode(field: &[f32], speakers: &[[f32; 4]], feeds: &mut [i16]) {
    let count = speakers.len();
    for t in 0..field.len() / 4 {
        for (s, aim) in speakers.iter().enumerate() {
            let mut level = 0.0;
            for c in 0..4 {
                level += aim[c] * field[4 * t + c];
            }
            feeds[t * count + s] = (level.clamp(-1.0, 1.0) * 32767.0) as i16;
        }
    }
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let frames: usize = black_box(44_100);
    let count: usize = black_box(5);
    let seconds: u32 = black_box(200);

    let mut seed = 79190;
    let mut field = vec![0.0f32; 4 * frames];
    for v in field.iter_mut() {
        *v = (random(&mut seed) % 2001) as f32 * 0.001 - 1.0;
    }
    let mut speakers = vec![[0.0f32; 4]; count];
    for s in 0..count {
        let angle = 0.3 + 1.25 * s as f32;
        speakers[s] = [0.5, 0.6 * angle.cos(), 0.6 * angle.sin(), 0.1];
    }
    let mut feeds = vec![0i16; frames * count];
    for _ in 0..seconds {
        decode(black_box(&field), &speakers, &mut feeds);
    }
    let mut sum = 0u64;
    for &v in &feeds {
        sum = (sum ^ v as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    println!("speaker_decode {sum:x}");
}

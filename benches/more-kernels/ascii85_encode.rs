//! Ascii85 encoding, with the one-letter form for a word of zeros.

use std::hint::black_box;

fn digits(mut word: u32) -> [u8; 5] {
    let mut text = [0u8; 5];
    for place in (0..5).rev() {
        text[place] = b'!' + (word % 85) as u8;
        word /= 85;
    }
    text
}

#[inline(never)]
pub fn ascii85(bytes: &[u8], text: &mut [u8]) -> usize {
    let mut end = 0;
    for group in bytes.chunks(4) {
        let mut word = 0u32;
        for (k, &b) in group.iter().enumerate() {
            word |= u32::from(b) << (24 - 8 * k);
        }
        if word == 0 && group.len() == 4 {
            text[end] = b'z';
            end += 1;
            continue;
        }
        let letters = digits(word);
        for k in 0..group.len() + 1 {
            text[end] = letters[k];
            end += 1;
        }
    }
    end
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let size: usize = black_box(262_139);
    let documents: u32 = black_box(800);

    let mut seed = 142542;
    let mut bytes = vec![0u8; size];
    for i in 0..size {
        if i % 3000 > 150 {
            bytes[i] = random(&mut seed) as u8;
        }
    }
    let mut text = vec![0u8; size / 4 * 5 + 5];

    let mut sum = 0u64;
    for _ in 0..documents {
        let end = ascii85(black_box(&bytes), &mut text);
        sum = sum.wrapping_mul(6151).wrapping_add(end as u64);
    }
    for &c in &text {
        sum = sum.wrapping_mul(6151).wrapping_add(c as u64);
    }
    println!("ascii85_encode {sum:x}");
}

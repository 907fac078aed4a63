//! The fewest insertions that balance a string of several kinds of brackets.

use std::hint::black_box;

/// An even code opens a bracket and the next odd code closes it.
fn closes(open: u8, close: u8) -> bool {
    open % 2 == 0 && close == open + 1
}

#[inline(never)]
pub fn repair(text: &[u8], fixes: &mut [u32]) -> u32 {
    let n = text.len();
    let w = n + 1;
    for lo in 0..n {
        fixes[lo * w + lo] = 0;
        fixes[lo * w + lo + 1] = 1;
    }
    for span in 2..=n {
        for lo in 0..=n - span {
            let hi = lo + span;
            let wrapped = if closes(text[lo], text[hi - 1]) { fixes[(lo + 1) * w + hi - 1] } else { u32::MAX };
            fixes[lo * w + hi] =
                (lo + 1..hi).map(|cut| fixes[lo * w + cut] + fixes[cut * w + hi]).fold(wrapped, |a, b| a.min(b));
        }
    }
    fixes[n]
}

fn xorshift(s: &mut u32) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 17;
    *s ^= *s << 5;
    *s >> 4
}

fn main() {
    let n: usize = black_box(1060);
    let strings: u32 = black_box(1);

    let mut seed = 55433;
    let mut text = vec![0u8; n];
    let mut fixes = vec![0u32; (n + 1) * (n + 1)];

    let mut sum = 0u64;
    for _ in 0..strings {
        for c in text.iter_mut() {
            *c = (xorshift(&mut seed) % 6) as u8;
        }
        let needed = repair(&text, &mut fixes);
        sum = (sum ^ needed as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    for &f in &fixes {
        sum = (sum ^ f as u64).wrapping_mul(0x100_0000_01b3).rotate_left(3);
    }
    println!("bracket_repair {sum:x}");
}

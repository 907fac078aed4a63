//! Edit distance in which swapping two adjacent letters counts as one edit.

use std::hint::black_box;

#[inline(never)]
pub fn distance(typed: &[u8], meant: &[u8]) -> u32 {
    let n = meant.len();
    let mut rows = vec![vec![0u32; n + 1]; 3];
    for (j, cell) in rows[0].iter_mut().enumerate() {
        *cell = j as u32;
    }
    for i in 1..=typed.len() {
        let (now, last, older) = (i % 3, (i + 2) % 3, (i + 1) % 3);
        rows[now][0] = i as u32;
        for j in 1..=n {
            let mut d = rows[last][j - 1] + u32::from(typed[i - 1] != meant[j - 1]);
            d = d.min(rows[last][j] + 1);
            d = d.min(rows[now][j - 1] + 1);
            if i > 1 && j > 1 && typed[i - 1] == meant[j - 2] && typed[i - 2] == meant[j - 1] {
                d = d.min(rows[older][j - 2] + 1);
            }
            rows[now][j] = d;
        }
    }
    rows[typed.len() % 3][n]
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let size: usize = black_box(28_000);
    let len: usize = black_box(470);
    let queries: usize = black_box(400);

    let mut seed = 47514;
    let mut text = vec![0u8; size];
    for c in text.iter_mut() {
        *c = b'a' + (random(&mut seed) % 20) as u8;
    }

    let mut sum = 0u64;
    for q in 0..queries {
        let a = random(&mut seed) as usize % (size - len);
        let b = random(&mut seed) as usize % (size - len);
        let d = distance(&text[a..a + len - q % 90], &text[b..b + len]);
        sum = sum.wrapping_mul(6151).wrapping_add(d as u64);
    }
    println!("typo_distance {sum:x}");
}

//! Merges two token streams into the shortest stream that contains both in order.

use std::hint::black_box;

/// Fills `cost` for every pair of suffixes, then walks it. Returns the merged length.
#[inline(never)]
pub fn merge(x: &[u16], y: &[u16], cost: &mut [i32], merged: &mut [u16]) -> usize {
    let (n, m) = (x.len(), y.len());
    let w = m + 1;
    for j in 0..w {
        cost[n * w + j] = (m - j) as i32;
    }
    for i in (0..n).rev() {
        cost[i * w + m] = (n - i) as i32;
        for j in (0..m).rev() {
            let rest =
                if x[i] == y[j] { cost[(i + 1) * w + j + 1] } else { cost[(i + 1) * w + j].min(cost[i * w + j + 1]) };
            cost[i * w + j] = rest + 1;
        }
    }

    let (mut i, mut j) = (0, 0);
    let len = cost[0] as usize;
    for slot in merged.iter_mut().take(len) {
        if i < n && j < m && x[i] == y[j] {
            *slot = x[i];
            i += 1;
            j += 1;
        } else if j == m || (i < n && cost[(i + 1) * w + j] <= cost[i * w + j + 1]) {
            *slot = x[i];
            i += 1;
        } else {
            *slot = y[j];
            j += 1;
        }
    }
    len
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let n: usize = black_box(810);
    let m: usize = black_box(730);
    let merges: u32 = black_box(150);

    let mut seed = 39595;
    let mut x = vec![0u16; n];
    let mut y = vec![0u16; m];
    let mut cost = vec![0; (n + 1) * (m + 1)];
    let mut merged = vec![0u16; n + m];

    let mut sum = 0u64;
    for _ in 0..merges {
        for t in x.iter_mut() {
            *t = (rand(&mut seed) % 7) as u16;
        }
        for t in y.iter_mut() {
            *t = (rand(&mut seed) % 7) as u16;
        }
        let len = merge(&x, &y, &mut cost, &mut merged);
        for &t in &merged[..len] {
            sum = sum.wrapping_mul(92821).wrapping_add(t as u64);
        }
    }
    println!("supersequence {sum:x}");
}

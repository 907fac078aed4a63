//! Looks up a batch of keys in a sorted table by binary search.

use std::hint::black_box;

fn lower_bound(table: &[i64], key: i64) -> usize {
    let mut lo = 0;
    let mut hi = table.len();
    while lo < hi {
        let mid = lo + (hi - lo) / 2;
        if table[mid] < key {
            lo = mid + 1;
        } else {
            hi = mid;
        }
    }
    lo
}

/// Stores the position of each key, or -1, and returns how many were found.
#[inline(never)]
fn kernel(table: &[i64], keys: &[i64], positions: &mut [i32]) -> usize {
    let mut found = 0;
    for (q, &key) in keys.iter().enumerate() {
        let at = lower_bound(table, key);
        if at < table.len() && table[at] == key {
            positions[q] = at as i32;
            found += 1;
        } else {
            positions[q] = -1;
        }
    }
    found
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let n: usize = black_box(30_000);
    let queries: usize = black_box(50_000);
    let reps: usize = black_box(60);

    let mut seed = 1946;
    let mut table = vec![0i64; n];
    for i in 1..n {
        table[i] = table[i - 1] + 1 + (next(&mut seed) % 5) as i64;
    }
    let mut keys = vec![0i64; queries];
    for k in keys.iter_mut() {
        *k = next(&mut seed) as i64 % (table[n - 1] + 10);
    }
    let mut positions = vec![0i32; queries];
    let mut found = 0;
    for _ in 0..reps {
        found += kernel(&table, black_box(&keys), &mut positions);
    }
    let sum: i64 = positions.iter().map(|&p| p as i64).sum();
    println!("binary_search {found} {sum}");
}

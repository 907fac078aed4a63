//! Splits a row of books among workers so that the sum of the squared workloads is smallest.

use std::hint::black_box;

const UNREACHABLE: i64 = i64::MAX / 4;

#[inline(never)]
fn kernel(pages: &[i32], workers: usize) -> i64 {
    let n = pages.len();
    let mut prefix = vec![0i64; n + 1];
    for i in 0..n {
        prefix[i + 1] = prefix[i] + pages[i] as i64;
    }
    let mut dp = vec![vec![UNREACHABLE; n + 1]; workers + 1];
    dp[0][0] = 0;
    for k in 1..=workers {
        for end in k..=n {
            for start in k - 1..end {
                let load = prefix[end] - prefix[start];
                let cost = dp[k - 1][start] + load * load;
                if cost < dp[k][end] {
                    dp[k][end] = cost;
                }
            }
        }
    }
    dp[workers][n]
}

fn main() {
    let books: usize = black_box(700);
    let workers: usize = black_box(20);
    let repeats: usize = black_box(52);
    let mut seed = 12;
    let mut pages = vec![0; books];
    let mut total = 0;
    for _ in 0..repeats {
        for p in pages.iter_mut() {
            *p = 40 + (next(&mut seed) % 900) as i32;
        }
        total += kernel(&pages, workers);
    }
    println!("book_partition {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}

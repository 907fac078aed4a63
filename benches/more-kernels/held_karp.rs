//! Shortest round trip through all cities, by dynamic programming over subsets.

use std::hint::black_box;

const INF: i32 = 1_000_000_000;

#[inline(never)]
fn kernel(dist: &[Vec<i32>], dp: &mut [i32]) -> i32 {
    let n = dist.len();
    let full = (1usize << n) - 1;
    dp.fill(INF);
    dp[n] = 0;
    for mask in (1..=full).step_by(2) {
        for last in 0..n {
            let so_far = dp[mask * n + last];
            if so_far == INF {
                continue;
            }
            for city in 0..n {
                if mask & (1 << city) == 0 {
                    let to = (mask | (1 << city)) * n + city;
                    dp[to] = dp[to].min(so_far + dist[last][city]);
                }
            }
        }
    }
    (1..n).fold(INF, |best, last| best.min(dp[full * n + last] + dist[last][0]))
}

fn main() {
    let cities: usize = black_box(15);
    let repeats: usize = black_box(56);
    let mut seed = 1962;
    let mut dist = vec![vec![0; cities]; cities];
    let mut dp = vec![0; cities << cities];
    let mut total = 0;
    for _ in 0..repeats {
        for i in 0..cities {
            for j in 0..i {
                let d = 10 + (next(&mut seed) % 990) as i32;
                dist[i][j] = d;
                dist[j][i] = d;
            }
        }
        total += kernel(&dist, &mut dp);
    }
    println!("held_karp {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}

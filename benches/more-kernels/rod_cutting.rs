//! Rod cutting: the best revenue for every length, given a price for each piece.

use std::cmp::max;
use std::hint::black_box;

#[inline(never)]
fn kernel(price: &Vec<i32>, n: usize) -> Vec<i32> {
    let mut revenue = vec![0; n + 1];
    for len in 1..=n {
        let mut best = i32::MIN;
        for cut in 1..=len {
            best = max(best, price[cut] + revenue[len - cut]);
        }
        revenue[len] = best;
    }
    revenue
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let n: usize = black_box(3000);
    let reps: usize = black_box(50);

    let mut seed = 88;
    let mut price = vec![0i32; n + 1];
    let mut total = 0i64;
    for _ in 0..reps {
        for i in 1..=n {
            price[i] = 9 * i as i32 - 40 + (next(&mut seed) % 64) as i32;
        }
        let revenue = kernel(&price, n);
        total += revenue.iter().map(|&r| r as i64).sum::<i64>();
    }
    println!("rod_cutting {total}");
}

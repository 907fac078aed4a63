//! Subset sum with the full table of booleans: counts the totals that some subset reaches.

use std::hint::black_box;

#[inline(never)]
fn kernel(items: &[usize], target: usize, can: &mut [Vec<bool>]) -> usize {
    let n = items.len();
    can[0].fill(false);
    can[0][0] = true;
    for i in 1..=n {
        for s in 0..=target {
            if items[i - 1] > s {
                can[i][s] = can[i - 1][s];
            } else {
                can[i][s] = can[i - 1][s] || can[i - 1][s - items[i - 1]];
            }
        }
    }
    can[n].iter().filter(|&&reached| reached).count()
}

fn xorshift(x: &mut u32) -> u32 {
    *x ^= *x << 13;
    *x ^= *x >> 17;
    *x ^= *x << 5;
    *x
}

fn main() {
    let n: usize = black_box(90);
    let target: usize = black_box(12_000);
    let reps: usize = black_box(130);

    let mut rng = 0x51ed_270b;
    let mut items = vec![0usize; n];
    let mut can = vec![vec![false; target + 1]; n + 1];
    let mut check = 0usize;
    for _ in 0..reps {
        for item in items.iter_mut() {
            *item = 40 + xorshift(&mut rng) as usize % 700;
        }
        check = check.wrapping_mul(31).wrapping_add(kernel(&items, target, &mut can));
    }
    println!("subset_sum {check}");
}

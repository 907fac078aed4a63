//! The Moebius function of every number below a limit, and the Mertens sum.

use std::hint::black_box;

/// Marks an entry that no smaller prime has visited.
const UNSEEN: i8 = 2;

#[inline(never)]
pub fn mobius(mu: &mut [i8]) -> i64 {
    let limit = mu.len();
    for m in mu.iter_mut() {
        *m = UNSEEN;
    }
    mu[1] = 1;
    for p in 2..limit {
        if mu[p] != UNSEEN {
            continue;
        }
        let mut k = p;
        while k < limit {
            mu[k] = if mu[k] == UNSEEN { -1 } else { -mu[k] };
            k += p;
        }
        let square = p.saturating_mul(p);
        k = square;
        while k < limit {
            mu[k] = 0;
            k += square;
        }
    }
    mu.iter().skip(1).map(|&m| m as i64).sum()
}

fn rand(s: &mut u64) -> u32 {
    *s = *s * 48271 % 2_147_483_647;
    *s as u32
}

fn main() {
    let limit: usize = black_box(950_000);
    let queries: u32 = black_box(50);

    let mut seed = 166299;
    let mut mu = vec![0i8; limit];

    let mut sum = 0u64;
    for _ in 0..queries {
        let below = limit - rand(&mut seed) as usize % 5000;
        let mertens = mobius(&mut mu[..below]);
        sum = sum.wrapping_mul(6151).wrapping_add(mertens as u64);
    }
    for &m in &mu {
        sum = sum.wrapping_mul(6151).wrapping_add(m as u64);
    }
    println!("mobius_sieve {sum:x}");
}

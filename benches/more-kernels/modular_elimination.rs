//! Determinant of an integer matrix modulo a prime, by Gaussian elimination on a fixed array.

use std::hint::black_box;

const N: usize = 96;
const MOD: i64 = 998_244_353;

fn pow_mod(mut base: i64, mut exp: i64) -> i64 {
    let mut result = 1;
    while exp > 0 {
        if exp & 1 == 1 {
            result = result * base % MOD;
        }
        base = base * base % MOD;
        exp >>= 1;
    }
    result
}

#[inline(never)]
fn kernel(m: &mut [[i64; N]; N]) -> i64 {
    let mut det = 1;
    for col in 0..N {
        let mut pivot = col;
        while pivot < N && m[pivot][col] == 0 {
            pivot += 1;
        }
        if pivot == N {
            return 0;
        }
        if pivot != col {
            m.swap(pivot, col);
            det = MOD - det;
        }
        det = det * m[col][col] % MOD;
        let inverse = pow_mod(m[col][col], MOD - 2);
        for row in col + 1..N {
            let factor = m[row][col] * inverse % MOD;
            for k in col..N {
                m[row][k] = (m[row][k] - factor * m[col][k]).rem_euclid(MOD);
            }
        }
    }
    det
}

fn main() {
    let limit: u32 = black_box(1000);
    let repeats: usize = black_box(560);
    let mut seed = 2718;
    let mut m = [[0i64; N]; N];
    let mut total = 0;
    for _ in 0..repeats {
        for row in m.iter_mut() {
            for v in row.iter_mut() {
                *v = (next(&mut seed) % limit) as i64;
            }
        }
        total = (total * 3 + kernel(&mut m)) % MOD;
    }
    println!("modular_elimination {total}");
}

fn next(seed: &mut u32) -> u32 {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    *seed >> 8
}

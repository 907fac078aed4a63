//! Needleman-Wunsch global alignment score of two proteins under a substitution matrix.

use std::hint::black_box;

#[inline(never)]
fn kernel(a: &[u8], b: &[u8], subst: &[[i32; 20]; 20], gap: i32, f: &mut [i32]) -> i32 {
    let cols = b.len() + 1;
    for i in 0..=a.len() {
        f[i * cols] = -gap * i as i32;
    }
    for j in 0..=b.len() {
        f[j] = -gap * j as i32;
    }
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let matched = f[(i - 1) * cols + j - 1] + subst[a[i - 1] as usize][b[j - 1] as usize];
            let deleted = f[(i - 1) * cols + j] - gap;
            let inserted = f[i * cols + j - 1] - gap;
            f[i * cols + j] = matched.max(deleted).max(inserted);
        }
    }
    f[a.len() * cols + b.len()]
}

fn next(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(69069).wrapping_add(362437);
    *seed >> 9
}

fn main() {
    let n: usize = black_box(610);
    let m: usize = black_box(570);
    let reps: usize = black_box(280);

    let mut seed = 17;
    let mut subst = [[0i32; 20]; 20];
    for i in 0..20 {
        for j in 0..i {
            let s = (next(&mut seed) % 6) as i32 - 4;
            subst[i][j] = s;
            subst[j][i] = s;
        }
        subst[i][i] = 6;
    }
    let mut a = vec![0u8; n];
    let mut b = vec![0u8; m];
    for r in b.iter_mut() {
        *r = (next(&mut seed) % 20) as u8;
    }
    let mut f = vec![0; (n + 1) * (m + 1)];
    let mut total = 0i64;
    for _ in 0..reps {
        for r in a.iter_mut() {
            *r = (next(&mut seed) % 20) as u8;
        }
        total += kernel(&a, &b, &subst, black_box(3), &mut f) as i64;
    }
    println!("needleman_wunsch {total}");
}

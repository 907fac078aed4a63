//! The grid transfers of multigrid: full-weighting restriction, then a blend with the bilinear prolongation.

use std::hint::black_box;

/// `fine` is n by n with n odd, and `coarse` has a point at every second one of those.
#[inline(never)]
fn kernel(fine: &mut [f32], coarse: &mut [f32], n: usize, weight: f32) {
    let m = n / 2 + 1;
    for i in (2..n - 1).step_by(2) {
        for j in (2..n - 1).step_by(2) {
            let p = i * n + j;
            let sides = fine[p - 1] + fine[p + 1] + fine[p - n] + fine[p + n];
            let corners = fine[p - n - 1] + fine[p - n + 1] + fine[p + n - 1] + fine[p + n + 1];
            coarse[i / 2 * m + j / 2] = 0.25 * fine[p] + 0.125 * sides + 0.0625 * corners;
        }
    }
    let keep = 1.0 - weight;
    for i in 0..m - 1 {
        for j in 0..m - 1 {
            let a = coarse[i * m + j];
            let b = coarse[i * m + j + 1];
            let c = coarse[(i + 1) * m + j];
            let d = coarse[(i + 1) * m + j + 1];
            let p = 2 * i * n + 2 * j;
            fine[p] = keep * fine[p] + weight * a;
            fine[p + 1] = keep * fine[p + 1] + weight * 0.5 * (a + b);
            fine[p + n] = keep * fine[p + n] + weight * 0.5 * (a + c);
            fine[p + n + 1] = keep * fine[p + n + 1] + weight * 0.25 * (a + b + c + d);
        }
    }
}

fn main() {
    let n: usize = black_box(385);
    let repeats: usize = black_box(2000);
    let mut seed = 77;
    let mut fine = vec![0.0f32; n * n];
    let mut coarse = vec![2.0f32; (n / 2 + 1) * (n / 2 + 1)];
    for v in &mut fine {
        *v = 2.0 + noise(&mut seed);
    }
    for _ in 0..repeats {
        kernel(&mut fine, &mut coarse, n, black_box(0.01));
    }
    let mut hash = 0u64;
    for v in &fine {
        hash = hash.rotate_left(7) ^ u64::from(v.to_bits());
    }
    println!("multigrid_transfer {hash:x}");
}

/// Uniform between -1 and 1.
fn noise(seed: &mut u32) -> f32 {
    *seed = seed.wrapping_mul(747796405).wrapping_add(2891336453);
    (*seed >> 12) as f32 / 524288.0 - 1.0
}

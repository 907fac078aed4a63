//! Small arrays and tuples as values.

use std::hint::black_box;

#[inline(never)]
fn work(a: &[u32]) -> f64 {
    fn cross(p: [f64; 3], q: [f64; 3]) -> [f64; 3] {
        [p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]]
    }
    fn add(mut p: [f64; 3], q: &[f64; 3]) -> [f64; 3] {
        for k in 0..3 {
            p[k] += q[k];
        }
        p
    }
    let (mut total, mut range) = ([0.0; 3], (f64::MAX, 0.0f64));
    for w in a.windows(2) {
        let (x, y) = (f64::from(w[0]), f64::from(w[1]));
        total = add(total, &cross([x, y, 1.0], [y, 2.0, x]));
        range = (range.0.min(x), range.1.max(y));
    }
    total[0] + total[1] + total[2] + range.1 - range.0
}

fn main() {
    let mut data = vec![0u32; black_box(4096)];
    for (i, x) in data.iter_mut().enumerate() {
        *x = (i as u32).wrapping_mul(2654435761) >> 7;
    }

    let mut digest = 0u64;
    for _ in 0..black_box(12000) {
        digest = digest.rotate_left(3) ^ work(black_box(&data)) as u64;
    }
    println!("{digest}");
}

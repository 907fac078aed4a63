//! Sinkhorn scaling of a positive matrix towards given row and column totals.

use std::hint::black_box;

#[inline(never)]
pub fn rescale(k: &[Vec<f64>], supply: &[f64], demand: &[f64], u: &mut [f64], v: &mut [f64]) {
    for (i, row) in k.iter().enumerate() {
        let sent = row.iter().zip(v.iter()).fold(0.0, |s, (a, b)| s + a * b);
        u[i] = supply[i] / sent;
    }
    let mut j = 0;
    while j < v.len() {
        let mut received = 0.0;
        for i in 0..k.len() {
            received += k[i][j] * u[i];
        }
        v[j] = demand[j] / received;
        j += 1;
    }
}

fn random(s: &mut u64) -> u32 {
    *s ^= *s << 13;
    *s ^= *s >> 7;
    *s ^= *s << 17;
    (*s >> 36) as u32
}

fn main() {
    let sources: usize = black_box(920);
    let sinks: usize = black_box(1060);
    let iterations: u32 = black_box(80);

    let mut seed = 205894;
    let mut k = vec![vec![0.0; sinks]; sources];
    for row in k.iter_mut() {
        for x in row.iter_mut() {
            *x = 1.0 / (1 + random(&mut seed) % 500) as f64;
        }
    }
    let supply = vec![1.0 / sources as f64; sources];
    let demand = vec![1.0 / sinks as f64; sinks];
    let mut u = vec![1.0f64; sources];
    let mut v = vec![1.0f64; sinks];
    for _ in 0..iterations {
        rescale(&k, &supply, &demand, &mut u, &mut v);
    }

    let mut sum = 0u64;
    for x in &u {
        sum = sum.wrapping_mul(92821).wrapping_add(x.to_bits());
    }
    for x in &v {
        sum = sum.wrapping_mul(92821).wrapping_add(x.to_bits());
    }
    println!("sinkhorn {sum:x}");
}

//! Direct discrete Fourier transform of complex samples, with a table of twiddle factors.

use std::f64::consts::PI;
use std::hint::black_box;

#[inline(never)]
fn kernel(x: &[(f64, f64)], twiddle: &[(f64, f64)], out: &mut [(f64, f64)]) {
    let n = x.len();
    for k in 0..n {
        let mut re = 0.0;
        let mut im = 0.0;
        for t in 0..n {
            let (c, s) = twiddle[k * t % n];
            re += x[t].0 * c - x[t].1 * s;
            im += x[t].0 * s + x[t].1 * c;
        }
        out[k] = (re, im);
    }
}

/// A pseudo-random number in [0, 1).
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(2862933555777941757).wrapping_add(3037000493);
    (*state >> 11) as f64 / (1u64 << 53) as f64
}

fn main() {
    let n: usize = black_box(750);
    let reps: usize = black_box(230);

    let mut twiddle = vec![(0.0, 0.0); n];
    for i in 0..n {
        let angle = -2.0 * PI * i as f64 / n as f64;
        twiddle[i] = (angle.cos(), angle.sin());
    }
    let mut state = 3;
    let mut x = vec![(0.0, 0.0); n];
    let mut spectrum = vec![(0.0, 0.0); n];
    let mut check = 0.0;
    for _ in 0..reps {
        for v in x.iter_mut() {
            *v = (uniform(&mut state) - 0.5, uniform(&mut state) - 0.5);
        }
        kernel(&x, &twiddle, &mut spectrum);
        for &(re, im) in spectrum.iter() {
            check += re.abs() + 0.5 * im;
        }
    }
    println!("dft {:.6}", check);
}

//! A row that has stored cannot be given up for the check of a later one.

use std::hint::black_box;

#[inline(never)]
fn f(c: &[u32; 64], x: &[f64], pos: &mut [usize; 8], y: &mut [f64; 8], on: bool) {
    for i in 0..8 {
        if on {
            let o = pos[i];
            if o != 7 {
                let mut s = 0.0;
                for k in 0..64 {
                    s += x[c[k] as usize + o];
                }
                y[i] = s;
                pos[i] = o + 100;
            }
        }
    }
}
fn main() {
    let mut pos = [0, 0, 55, 0, 0, 0, 0, 0];
    f(&black_box([1; 64]), &vec![1.0; black_box(10)], &mut pos, &mut [0.0; 8], black_box(true));
}

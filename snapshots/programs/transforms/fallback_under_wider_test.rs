//! A fallback may not rely on its test having failed, as a later transform adds to that test.

use std::hint::black_box;

#[inline(never)]
fn f(out: &mut [[f32; 256]; 256], a: u8, b: u8, m: u8) {
    for i in a..b {
        for j in 0..m {
            out[j as usize][i as usize] += (i as f32).sin() * if a < b { j as f32 } else { -1000.0 };
        }
    }
}
fn main() {
    let mut v = [[0.0f32; 256]; 256];
    f(&mut v, black_box(1), black_box(3), black_box(2));
    println!("{:?}", &v[1][..4]);
}

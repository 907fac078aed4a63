//! A lane that is switched off does not round the address of the others.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[f32; 128], x: &[u8; 100], out: &mut [f32; 100]) {
    for i in 0..100i64 {
        let t = 2 * i - 9;
        let mut v = 1.0f32;
        if t > x[i as usize] as i64 {
            v = a[(t / 2) as usize];
        }
        out[i as usize] = (v * v + 1.0).sqrt() / (v + 3.0) + v;
    }
}
fn main() {
    let mut a = [0.0f32; 128];
    for i in 0..100 {
        a[i] = i as f32;
    }
    let x = [0u8; 100];
    let mut o = [0.0f32; 100];
    f(bb(&a), bb(&x), &mut o);
    println!("{:?}", &o[3..9]);
}

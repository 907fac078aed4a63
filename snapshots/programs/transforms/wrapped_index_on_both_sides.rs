//! An index that does not wrap on one side of a branch may wrap in the lanes that take the other.

use std::hint::black_box;

#[inline(never)]
fn f(t: &[f32; 256], c: &[f32; 256], d: &[u8; 256], out: &mut [f32; 256]) {
    for i in 0..200u8 {
        let x = c[i as usize];
        let y = if i as usize >= 5 + d[i as usize] as usize {
            t[i.wrapping_sub(5) as usize] * x
        } else {
            t[i.wrapping_sub(5) as usize] + x
        };
        out[i as usize] = ((((y * y + x) * y + 2.0) * y / (x + 1.0) + y) * x + y) / (x + 3.0);
    }
}
fn main() {
    let mut t = [0f32; 256];
    let c = [1f32; 256];
    let mut o = [0f32; 256];
    let d = [0u8; 256];
    for i in 0..256 {
        t[i] = i as f32;
    }
    f(&t, &c, &d, &mut o);
    println!("{} {} {}", o[6], o[7], o[20]);
}

//! An inner loop starts at an index that wraps in the lanes which do not get to it.

use std::hint::black_box;

#[inline(never)]
fn f(t: &[f32; 8192], d: &[u8; 256], out: &mut [f32; 256]) {
    for i in 0..200u8 {
        let mut s = 0f32;
        if i as usize >= 5 + d[i as usize] as usize {
            let mut p = i.wrapping_sub(5) as usize;
            for _ in 0..20 {
                s += t[p];
                p += 256;
            }
        }
        out[i as usize] = s;
    }
}
fn main() {
    let mut t = [0f32; 8192];
    let mut o = [0f32; 256];
    let d = [0u8; 256];
    for i in 0..8192 {
        t[i] = i as f32;
    }
    f(&t, &d, &mut o);
    println!("{} {} {}", o[6], o[7], o[150]);
}

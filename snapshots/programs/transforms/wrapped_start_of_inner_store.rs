//! An inner loop starts at an index that wraps in the lanes which do not get to it.

#[inline(never)]
fn f(t: &mut [f32; 8192], d: &[u8; 256], c: &[f32; 256]) {
    for i in 0..200u8 {
        if i as usize >= 5 + d[i as usize] as usize {
            let mut p = i.wrapping_sub(5) as usize;
            let mut s = c[i as usize];
            for _ in 0..32 {
                s = s * 0.5 + 1.0;
                t[p] = s;
                p += 256;
            }
        }
    }
}
fn main() {
    let mut t = [0f32; 8192];
    let d = [0u8; 256];
    let c = [1f32; 256];
    f(&mut t, &d, &c);
    println!("{} {} {}", t[1], t[2], t[150]);
}

//! What can be evaluated at compile time.

fn plain() -> i32 { 1 }
const fn twice(x: i32) -> i32 { x * 2 }
const fn total(s: &[i32]) -> i32 { let (mut i, mut t) = (0, 0); while i < s.len() { t += s[i]; i += 1; } t }

fn f1() { const A: i32 = twice(2) + total(&[1, 2]); }
fn f2() { const A: i32 = plain(); }
fn f3() { const A: i32 = i32::MAX + 1; }
fn f4() { const A: i32 = twice(i32::MAX); }
fn f5() { const A: usize = 1 - 2; }
fn f6() { const A: i32 = [1, 2][2]; }
fn f7() { const A: i32 = 1 / 0; }
fn f8() { const A: i32 = 2i32.pow(31); }
fn f9() { const A: u32 = 7u32.div_ceil(2) + 1u32.rotate_left(3).count_ones(); }
fn f10() { const A: i32 = 1i32.max(2); }
fn f11() { const A: f64 = 2.0f64.sqrt(); }
fn f12() { const A: f64 = 2.5f64.floor().abs().max(1.0); }
fn f13() { const A: i64 = i64::from(1i32); }
fn f14() { const A: bool = (1, 2) == (1, 2); }
fn f15() { const A: i32 = { let mut t = 0; for i in 0..3 { t += i; } t }; }
fn f16() { const A: () = assert!(1 + 1 == 2); }
fn f17() { const A: () = assert!(1 + 1 == 3, "no"); }
fn f18() { const A: [u8; 4] = 1u32.to_be_bytes(); }
fn f19() { const A: [i32; 3] = { let mut a = [1, 2, 3]; a.swap(0, 2); a }; }
fn f20() { const A: [i32; 3] = { let mut a = [1, 2, 3]; a.reverse(); a }; }
fn f21() { const A: &[i32] = &[1, 2]; const N: usize = A.len(); let a = [0; N]; }
fn f24() { static A: [i32; 2] = [1, 2]; static B: i32 = A[1]; }
fn f25() { const A: [i32; 2] = [1, 2, 3]; }
fn f26() { const A: i32 = 1.0; }
fn f27() { const N: i32 = 2; let a = [0; N]; }
fn f28() { const fn f(x: i32) -> i32 { plain() } }
fn f29() { const fn f(x: i32) { println!("{x}"); } }

fn main() {}

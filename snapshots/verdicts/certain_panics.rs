//! Overflow, division and indexing that rustc can tell will panic, and similar code where it cannot.

use std::hint::black_box;

const ZERO: i32 = 0;
const LEN: usize = 3;

fn f1() { let x = 255u8 + 1; }
fn f2() { let x = i32::MAX; let y = x + 1; }
fn f3() { let x = i32::MAX; let y = x + 1; println!("{x}"); }
fn f4() { let x = black_box(i32::MAX); let y = x + 1; }
fn f5() { let x = 0usize; let y = x - 1; }
fn f6() { let mut x = 255u8; x += 1; }
fn f7() { let mut x = 255u8; black_box(0); x += 1; }
fn f8() { let mut x = 250u8; for _ in 0..9 { x += 1; } }
fn f9() { let x = 200u8; black_box(0); let y = x * 2; }
fn f10() { let mut x = 200u8; black_box(0); let y = x * 2; }
fn f11() { let x = -i32::MIN; }
fn f12() { let x = 1 << 32; }
fn f13() { let x = 1u64 << 32; }
fn f14(x: u32) { let y = x >> 32; }
fn f15(x: u32) { let y = x << -1; }
fn f16(x: i32) { let y = x / 0; }
fn f17(x: i32) { let y = x % ZERO; }
fn f18(x: i32) { let y = x / -1; }
fn f19(x: f64) { let y = x / 0.0; }
fn f20() { let y = i32::MIN / -1; }
fn f21(x: i32) { if ZERO != 0 { let y = x / ZERO; } }
fn f22(x: i32) { if ZERO == 0 { return; } let y = x / ZERO; }
fn f23(x: i32) { if x > 0 && ZERO > 0 { let y = x / ZERO; } }
fn f24(x: i32) { if x > 0 || ZERO > 0 { let y = x / ZERO; } }
fn f25(x: i32) { let y = match ZERO { 0 => 1, _ => x / ZERO }; }
fn f26(x: i32) { let n = 0; while n > 0 { let y = x / n; } }
fn f27(x: i32) { assert!(ZERO > 0); let y = x / ZERO; }
fn f28(x: i32) { for _ in 0..ZERO { let y = x / ZERO; } }
fn f29() { let (a, b) = (1, 0); let c = a / b; }
fn f30() { let t = (1, 0); let c = t.0 / t.1; }
fn f31() { let a = [1; LEN]; let x = a[LEN]; }
fn f32() { let a = [1; LEN]; let x = a[LEN - 1]; }
fn f33() { let mut a = [[1; 2]; 2]; a[1][2] = 0; }
fn f34(a: &[i32; 2]) { let i = 1 + 1; let x = a[i]; }
fn f35() { let v = vec![1]; let x = v[1]; }
fn f36() { let a = [1]; let x = &a[..2]; }
fn f37() { let x = (300 as f64) as u8 + 1; }
fn f38() { let x = 0; let n = (0..2).map(|i| i / x).count(); }
fn f39() { let n = (0..2).map(|i| i / 0).count(); }
fn f40() { let x = 255u8.wrapping_add(1); }
fn f41() { let x = 256u8; }
fn f42() { let x: i8 = -128; }
fn f43() { let x: i8 = 128; }
fn f44() { let x = 3000000000; }
fn f45() { let x = 0xffff_ffff; }
fn f46() { let x = 300 as u8; }
fn f47() { let x = 1e39f32; }

fn main() {}

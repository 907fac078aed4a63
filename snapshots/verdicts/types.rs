//! Inference, coercions, operators and methods.

use std::cmp::{max, min};
use std::hint::black_box;

type Pair = (usize, f64);

fn slice(_: &[i32]) {}
fn int(_: i32) {}
fn stop() -> ! { panic!() }

// Literals and inference.
fn f1() { let x = 1; let y: u8 = x; let z: u16 = x; }
fn f2() { let x = 1.0; let y: f32 = x; }
fn f3() { let x: f64 = 1; }
fn f4() { let x = 2.0; let y = x.sqrt(); }
fn f5() { let x = 2; let y = x.pow(2); }
fn f6() { let x = 2; let y = x.max(3); }
fn f7() { let x = 2.0; let y = x.max(3.0); }
fn f8() { let x = -2; let y = x.abs(); }
fn f9() { let mut x = 0; x += 1u64; let y = x.pow(2); }
fn f10(s: &[f64]) { let mut sum = 0.0; for x in s { sum += x * x; } let y = sum.sqrt(); }
fn f11(s: &[f64]) { let mut sum = 0.0; for &x in s { sum += x * x; } let y = sum.sqrt(); }
fn f12(s: &[f64]) { let mut sum = 0.0; for &x in s { sum += x; } let y = (sum / s.len() as f64).sqrt(); }
fn f13(x: f64) { let y = (2.0 * x).sqrt(); }
fn f14(x: &f64) { let y = (2.0 * x).sqrt(); }
fn f15(x: u32) { let y = (1 + x).pow(2); }
fn f16(x: u32) { let y = (1 << x).count_ones(); }
fn f17(x: u32) { let y: u64 = 1 << x; }
fn f18(x: u32) { let y = (1 << x) as u64; }
fn f19() { for i in 0..3 { let y = i.pow(2); } }
fn f20(n: u32) { for i in 0..n { let y = i.pow(2); } }
fn f21(s: &[u8]) { for i in 0..3 { let x = s[i]; let y = i.pow(2); } }
fn f22(s: &[u8]) { for i in 0..3 { let x = s[i].pow(2); } }
fn f23(s: &[u8]) { for i in 0..3 { let x = s[i]; int(i); } }
fn f24() { let v = vec![0; 3]; let y = v[0].abs(); }
fn f25() { let mut v = vec![0; 3]; v[0] = 1i64; let y = v[0].abs(); }
fn f26() { let mut best = 0; best = best.max(1u8); }
fn f27() { let v = vec![]; }
fn f28() { let v: Vec<u8> = vec![]; }
fn f29() { let x; }
fn f30() { let x = -1; let y: u32 = x; }
fn f31() { let x = max(1, 2u8) + min(3, 4); }
fn f32() { let x = max(1.0, 2.0); }
fn f33() { let x = black_box(1) + black_box(2usize); }

// Operators.
fn f34(a: i32, b: i64) { let c = a + b; }
fn f35(a: i32, b: i64) { let c = a << b; }
fn f36(a: f32, b: f64) { let c = a * b; }
fn f37(a: f64) { let c = a * 2; }
fn f38(a: f64) { let c = a & a; }
fn f39(a: bool) { let c = a ^ a & !a | a; }
fn f40(a: bool) { let c = a + a; }
fn f41(a: u32) { let c = -a; }
fn f42(a: f32) { let c = !a; }
fn f43(a: &i32, b: i32) { let c = a + b * a - -a; }
fn f44(a: &mut i32) { let c = a + 1; }
fn f45(a: &mut i32) { let c = 1 + a; }
fn f46(a: &&i32) { let c = a + 1; }
fn f47(a: &mut i32) { a += 1; }
fn f48(a: &i32) { let c = a == 1; }
fn f49(a: &i32) { let c = a == &1 && a < &2; }
fn f50(a: &i32, b: &mut i32) { let c = a == b; }
fn f51(a: &i32, b: &mut i32) { let c = a < b; }
fn f52(a: &bool) { if a {} }
fn f53(a: &bool) { if !a {} }
fn f54(a: i32) { if a {} }
fn f55(a: Pair) { let c = a < (1, 2.0); }
fn f56(a: &[i32], v: Vec<i32>) { let c = a == v && v == a && v == [1] && a == [1] && a == &[1]; }
fn f57(v: Vec<i32>) { let c = [1] == v; }
fn f58(a: &[i32], v: Vec<i32>) { let c = a == &v; }
fn f59(a: &[i32]) { let c = a[..1] == a[1..] && a[..1] < a[1..]; }
fn f60(a: &[i32]) { let c = a[..1] == [1] && &a[..1] == a; }
fn f61(a: &[u8]) { let c = a == b"ab" && &a[..2] == b"ab" && a[..2] == *b"ab"; }
fn f62() { let c = [1, 2] == [1, 2, 3]; }
fn f63(a: usize) { let c = a as i32 as f32 as u8; }
fn f64(a: i32) { let c = a as bool; }
fn f65(a: bool) { let c = a as f64; }
fn f66(a: &i32) { let c = a as i64; }
fn f67(a: u32) { let c = u64::from(a) + f64::from(a) as u64; }
fn f68(a: u32) { let c = usize::from(a); }
fn f69(a: u32) { let c = f32::from(a); }
fn f70(a: u8) { let c = usize::from(a) + usize::from(a > 1); let d = isize::from(a); }
fn f71(a: u16) { let c = isize::from(a); }
fn f72() { let c = f64::from(1) + f64::from(1.5); }
fn f73() { let c = u64::from(1); }

// Coercions and branches.
fn f74(v: Vec<i32>) { slice(&v); slice(&&v); slice(&[1]); slice(&v[..]); }
fn f75(v: Vec<i32>) { slice(v); }
fn f76() { slice([1]); }
fn f77() { slice(&&[1]); }
fn f78(v: &mut Vec<i32>) { slice(v); let s: &[i32] = v; }
fn f79(c: bool) { let s = if c { &[1][..] } else { &[1, 2] }; }
fn f80(c: bool) { let s = if c { &[1] } else { &[1, 2] }; }
fn f81(c: bool) { let s: &[i32] = if c { &[1] } else { &[1, 2] }; }
fn f82() { let s: [&[i32]; 2] = [&[1], &[1, 2]]; }
fn f83() { let s: (&[i32], i32) = (&[1], 2); }
fn f84(c: bool) { let x = if c { 1 }; }
fn f85(c: bool) { let x = if c { 1 } else { 2.0 }; }
fn f86(c: bool) { let x: i32 = if c { 1 } else { stop() }; }
fn f87(c: bool) { if c { 1 } else { 2 } int(1); }
fn f88() { let x: i32 = loop { break 1; }; }
fn f89() { let x: i32 = loop { break; }; }
fn f90() { let x: i32 = while true { break; }; }
fn f91() { let x: i32 = 'a: { if true { break 'a 1; } 2 }; }
fn f92() { let x: i32 = { return; }; }
fn f93() { let x: i32 = { stop(); }; }
fn f94() { let x: i32 = { 1; }; }
fn f95() { for i in 0..3 { i } }
fn f96() { return 1; }
fn f97() { let (a, b) = (1, 2, 3); }
fn f98() { let [a, b] = [1, 2, 3]; }
fn f99() { let (a, ..) = (1, 2, 3); let [b, .., c] = [1, 2, 3]; }
fn f100() { let t = (1, 2); let x = t.2; }
fn f101(s: &[i32]) { let x = s[1..]; }
fn f102(s: &[i32], i: &usize) { let x = s[i]; }
fn f103(s: &[i32], i: u32) { let x = &s[i..]; }
fn f104() { let a = [vec![1]; 2]; }
fn f105() { int(1, 2); }

// Iterators.
fn f106(s: &[i32]) { let t = s.iter().sum(); }
fn f107(s: &[i32]) { let t: i32 = s.iter().sum(); }
fn f108(s: &[i32]) { let t: i64 = s.iter().sum(); }
fn f109(s: &[i32]) { let t = s.iter().sum::<i32>() as f64; }
fn f110(s: &[i32]) { let t = s.iter().sum() as f64; }
fn f111(s: &[i32]) { let t: i32 = s.iter().sum() + 1; }
fn f112(s: &[i32]) { let mut t = 0; t += s.iter().sum(); }
fn f113(s: &[i32]) { int(s.iter().sum()); }
fn f114(s: &mut [i32]) { let t: i32 = s.iter_mut().sum(); }
fn f115() { let t: u64 = (1..5).product(); }
fn f116() { let t: f64 = (1..5).map(|i| i as f64).sum(); }
fn f117(s: &[i32]) { let n = s.iter().filter(|x| x > 0).count(); }
fn f118(s: &[i32]) { let n = s.iter().filter(|x| **x > 0).count(); }
fn f119(s: &[i32]) { let n = s.iter().filter(|&&x| x > 0).count(); }
fn f120(s: &[i32]) { let n = s.iter().filter(|x| *x % 2 == 0).count(); }
fn f121(s: &[i32]) { let n = s.iter().filter(|x| x % 2 == 0).count(); }
fn f122(s: &[i32]) { let n = s.iter().enumerate().filter(|(i, &x)| x > 0).count(); }
fn f123(s: &[i32]) { let n = s.iter().enumerate().filter(|&(i, &x)| x > 0).count(); }
fn f124(s: &[i32]) { let n = s.iter().zip(s).map(|a, b| a * b).count(); }
fn f125(s: &[f64]) { let m = s.iter().fold(0.0, |m, x| m.max(*x)); }
fn f126(s: &[f64]) { let m = s.iter().fold(0.0f64, |m, x| m.max(*x)); }
fn f127(s: &[f64]) { let m: f64 = s.iter().fold(0.0, |m, x| m.max(*x)); }
fn f128(s: &[f64]) { let m = s.iter().copied().fold(0.0, f64::max); }
fn f129(s: &[f64]) { let m = s.iter().fold(0.0, f64::max); }
fn f130(s: &[i32]) { let m = s.iter().fold(0, |m, x| m.max(x)); }
fn f131(s: &[i32]) { let m = s.iter().fold(0, |m, &x| m.max(x)); }
fn f132(s: &[i32]) { let m = s.iter().fold(0, |m, x| m + x); }
fn f133() { for i in (0..3).copied() {} }
fn f134() { for i in 0.0..1.0 {} }
fn f135() { for i in 3 {} }
fn f136(s: &[i32]) { for x in &s {} }
fn f137() { for i in (0..).rev() {} }
fn f138() { for i in (0..9u64).rev().step_by(2) {} }
fn f139() { for i in (0..9u64).step_by(2).rev() {} }
fn f140() { for i in (0..9u32).step_by(2).rev() {} }
fn f141() { for i in (0..=9usize).step_by(2).rev() {} }
fn f142() { for i in (0..=9u16).enumerate().rev() {} }
fn f143() { for i in (0..9).filter(|i| i % 2 == 0).rev() {} }
fn f144() { for i in (0..9).filter(|i| i % 2 == 0).enumerate().rev() {} }
fn f145() { for i in (0..9).zip(0..).rev() {} }
fn f146() { for i in (0..).take(3).rev() {} }
fn f147() { for i in (0..9).step_by(2u32) {} }

// Formats.
fn f148() { println!("{}", [1]); }
fn f149() { println!("{:?} {:#x?} {:5.1?}", [1], (1, 2), vec![1.0]); }
fn f150() { println!("{:x}", 1.0); }
fn f151() { println!("{:e}", 1); }
fn f152() { println!("{}", ()); }
fn f153() { println!("{:1$}", 1, 2u8); }
fn f154() { assert_eq!(1u8, 1u16); }
fn f155() { assert!(1); }
fn f156() { assert_eq!(vec![1], [1]); }

fn main() {}
fn c1(b: u8) -> (char, u16, char, u32) { (b as char, 'a' as u16, 65 as char, u32::from(char::from(b))) }
fn c2(n: u32) { n as char; }
fn c3(c: char) { c as f32; }
fn c4(c: char) { !c; }
fn c5(c: char) { c + 1; }
fn c6(c: char) { c & c; }
fn c7(c: char) { println!("{c:x}"); }
fn c8(c: char) { u8::from(c); }
fn c9(b: bool) { char::from(b); }
fn c10(b: bool) { b as char; }
fn c12(c: char) { c == b'a'; }
fn c13(c: char) { usize::from(c); }

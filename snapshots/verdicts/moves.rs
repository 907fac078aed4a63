//! Mutability, moves and initialisation.

static TABLE: [i32; 2] = [1, 2];
const LIMITS: [i32; 2] = [1, 2];

fn eat(_: Vec<i32>) -> bool { true }
fn edit(_: &mut [i32]) {}

// Mutability.
fn f1() { let x = 1; x = 2; }
fn f2() { let x = 1; x += 2; }
fn f3(x: i32) { x = 2; }
fn f4() { let t = (1, 2); t.0 = 2; }
fn f5() { let a = [1]; a[0] = 2; }
fn f6() { let v = vec![1]; v[0] = 2; }
fn f7() { let v = vec![1]; edit(&mut v); }
fn f8() { let v = vec![1]; for x in v.iter_mut() {} }
fn f9() { let v = vec![vec![1]]; v[0][0] = 2; }
fn f10(s: &[i32]) { s[0] = 1; }
fn f11(s: &Vec<i32>) { s[0] = 1; }
fn f12(s: &[i32]) { s.swap(0, 1); }
fn f13(s: &mut [i32]) { s[0] = 1; s.swap(0, 1); }
fn f14(s: &mut [i32]) { edit(&mut s); }
fn f15(mut s: &mut [i32]) { edit(&mut s); }
fn f16(s: &&mut [i32]) { s[0] = 1; }
fn f17(s: &mut &[i32]) { s[0] = 1; }
fn f18(t: (&mut i32, &i32)) { *t.0 = 1; }
fn f19(s: &[i32]) { for x in s { *x = 1; } }
fn f20(s: &mut [i32]) { for x in s.chunks(2) { x[0] = 1; } }
fn f21() { for i in 0..3 { i += 1; } }
fn f22() { for mut i in 0..3 { i += 1; } }
fn f23() { TABLE[0] = 1; }
fn f24() { LIMITS[0] = 1; }
fn f25() { let k = 0; let n = (0..2).map(|i| { k += i; i }).count(); }
fn f26() { let n = (0..2).fold(0, |total, i| { total += i; total }); }
fn f27() { let t = (1, 2); let (ref mut a, _) = t; }
fn f28() { let (a, b) = (1, 2); (a, b) = (b, a); }

// Initialisation.
fn f29() { let x: i32; let y = x; }
fn f30() { let x; x = 1; let y = x; }
fn f31() { let x; x = 1; x = 2; }
fn f32() { let x; loop { x = 1; } }
fn f33() { let x; loop { x = 1; break; } let y = x; }
fn f34() { loop { let x; x = 1; } }
fn f35(c: bool) { let x; if c { x = 1; } let y = x; }
fn f36(c: bool) { let x; if c { x = 1; } else { x = 2; } let y = x; }
fn f37(c: bool) { let x; if c { x = 1; } else { return; } let y = x; }
fn f38(c: bool) { let x; if c { x = 1; } else { panic!(); } let y = x; }
fn f39() { let mut x; while true { x = 1; break; } let y = x; }
fn f40() { let mut x; for i in 0..3 { x = i; } let y = x; }
fn f41(c: bool) { let x; if c && { x = 1; true } { let y = x; } }
fn f42(c: bool) { let x; if c || { x = 1; true } { let y = x; } }
fn f43(c: bool) { let x; if !(c && { x = 1; true }) { return; } let y = x; }
fn f44(n: u8) { let x; match n { 0 => x = 1, _ => x = 2 } let y = x; }
fn f45() { let mut t: (i32, i32); t.0 = 1; }
fn f46() { let mut a: [i32; 2]; a[0] = 1; }
fn f47() { let x: i32; let _ = x; }
fn f48() { let x: i32; match x { _ => {} } }
fn f49() { let mut x: i32; x += 1; }
fn f50() { let mut x: i32; let n = (0..2).map(|i| { x = i; i }).count(); }
fn f51() { let (a, b); (a, b) = (1, 2); let c = a + b; }

// Moves.
fn f52() { let v = vec![1]; eat(v); eat(v); }
fn f53() { let v = vec![1]; eat(v.clone()); eat(v); }
fn f54() { let mut v = vec![1]; eat(v); v = vec![2]; eat(v); }
fn f55() { let v = vec![1]; loop { eat(v); } }
fn f56() { let v = vec![1]; loop { eat(v); break; } }
fn f57() { let mut v = vec![1]; loop { eat(v); v = vec![2]; } }
fn f58(c: bool) { let v = vec![1]; if c { eat(v); } let n = v.len(); }
fn f59(c: bool) { let v = vec![1]; if c { eat(v); return; } let n = v.len(); }
fn f60() { let v = vec![1]; for x in v {} let n = v.len(); }
fn f61() { let v = [1]; for x in v {} let n = v.len(); }
fn f62() { let v = vec![1]; v; let n = v.len(); }
fn f63() { let v = vec![1]; let _ = v; let n = v.len(); }
fn f64() { let v = vec![1]; drop(v); let n = v.len(); }
fn f65() { let v = vec![1]; let w = vec![v; 2]; let n = v.len(); }
fn f66() { let t = (vec![1], vec![2]); eat(t.0); eat(t.1); }
fn f67() { let t = (vec![1], vec![2]); eat(t.0); let u = t; }
fn f68() { let mut t = (vec![1], vec![2]); eat(t.0); t.0 = vec![3]; let u = t; }
fn f69() { let mut t = (vec![1], vec![2]); let u = t; t.0 = vec![3]; }
fn f70() { let t = (vec![1], 2); let (a, _) = t; let b = t.1; }
fn f71() { let t = [vec![1], vec![2]]; let [a, _] = t; let [_, b] = t; }
fn f72() { let t = [vec![1], vec![2]]; let [a, _] = t; let n = t[1].len(); }
fn f73() { let t = [vec![1], vec![2]]; eat(t[0]); }
fn f74() { let g = vec![vec![1]]; eat(g[0]); }
fn f75(v: &Vec<i32>) { eat(*v); }
fn f76(v: &mut Vec<i32>) { let w = *v; }
fn f77(g: &[Vec<i32>]) { for &row in g {} }
fn f78(t: &(Vec<i32>, i32)) { let (v, n) = t; let &(_, m) = t; }
fn f79(s: &mut [i32]) { let t = s; edit(s); }
fn f80(s: &mut [i32]) { let t: &mut [i32] = s; edit(s); }
fn f81(s: &mut [i32]) { edit(s); edit(s); }
fn f82(s: &mut [i32]) { for x in s {} edit(s); }
fn f83(s: &mut [i32]) { for x in &mut *s {} edit(s); }
fn f84(s: &mut [i32]) { for x in (0..1).zip(s) {} edit(s); }
fn f85(s: &mut [i32]) { std::hint::black_box(s); edit(s); }
fn f86(s: &mut [i32]) { edit(std::hint::black_box(s)); edit(s); }
fn f87(s: &mut [i32]) { let t = (s, 1); edit(s); }
fn f88(a: &mut [i32], b: &mut [i32], c: bool) { let t = if c { a } else { b }; edit(a); }
fn f89(a: &mut [i32], b: &mut [i32], c: bool) { let t = if c { a } else { b }; edit(b); }
fn f90(a: &mut [i32], b: &mut [i32], c: bool) { edit(if c { a } else { b }); edit(a); edit(b); }
fn f91(a: &mut [i32], b: &mut [i32]) { for s in [a, b] { edit(s); } edit(a); }
fn f92(a: &mut [i32], b: &mut [i32]) { for s in [a, b] { edit(s); } edit(b); }
fn f93() { let v = vec![1]; let n = (0..2).filter(|_| eat(v)).count(); }
fn f94() { let v = vec![1]; let n = (0..1).map(move |i| v[i]).count(); eat(v); }
fn f95() { let v = vec![1]; match v { w if eat(w) => {} _ => {} } }
fn f96() { let v = vec![1]; match v { w if w.len() > 1 => { eat(w); } w => { eat(w); } } }
fn f97() { let (mut a, mut b) = (vec![1], vec![2]); loop { (a, b) = (b, a); } }
fn f98() { let (a, b) = (vec![1], vec![2]); let same = a == b; eat(a); }

fn main() {}

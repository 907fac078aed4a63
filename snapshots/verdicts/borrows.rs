//! Borrows that conflict and borrows that do not.

use std::hint::black_box;
use std::mem::swap;

fn both(_: &mut [i32], _: &[i32]) {}
fn set(_: &mut [i32], _: usize) {}
fn bump(x: &mut i32) -> usize { *x += 1; 0 }
fn see(_: &i32) {}

// Lifetimes end at the last use.
fn f1() { let mut x = 1; let r = &x; x = 2; see(r); }
fn f2() { let mut x = 1; let r = &x; see(r); x = 2; }
fn f3() { let mut x = 1; let r = &mut x; see(&x); *r = 2; }
fn f4() { let mut x = 1; let r = &mut x; let y = x; *r = y; }
fn f5() { let mut x = 1; let r = &mut x; let s = &mut x; *r = 1; *s = 2; }
fn f6() { let mut x = 1; let r = &mut x; let s = &mut *r; *s = 2; *r = 1; }
fn f7() { let mut x = 1; let r = &mut x; let s = &mut *r; *r = 1; *s = 2; }
fn f8() { let mut x = 1; let r = &mut x; let s = &*r; x = 3; see(s); }
fn f9() { let mut x = 1; let y = 2; let mut r = &x; r = &y; x = 2; see(r); }
fn f10(c: bool) { let mut x = 1; let y = 2; let mut r = &x; if c { r = &y; } x = 2; see(r); }
fn f11(c: bool) { let mut x = 1; let r = &x; if c { x = 2; } else { see(r); } }
fn f12() { let mut x = 1; let r = &x; loop { see(r); x = 2; } }
fn f13() { let mut x = 1; loop { let r = &x; see(r); x = 2; } }
fn f14() { let mut x = 1; let y = 0; let mut r = &y; loop { see(r); x = 2; r = &x; } }
fn f15() { let mut x = 1; let y = 0; let mut r = &y; loop { x = 2; see(r); r = &x; } }
fn f16() { let mut x = 1; let r = &x; x = 2; return; see(r); }
fn f17() { let r; { let x = 1; r = &x; } see(r); }
fn f18() { let r = { let x = 1; &x }; see(r); }
fn f19() { let r = loop { let x = 1; break &x; }; see(r); }
fn f20() { let mut r = &0; for i in 0..3 { see(r); r = &i; } }
fn f21() { let mut r = &0; for i in 0..3 { r = &i; see(r); } }
fn f22() { let r; { r = &(1 + 2); } see(r); }
fn f23() { let r; { r = &black_box(1); } see(r); }
fn f24() { let r = &vec![1, 2][0]; see(r); }
fn f25() { let r = black_box(&vec![1, 2]); see(&r[0]); }
fn f26() { let (a, b) = vec![1, 2].split_at(1); see(&a[0]); }
fn f27() { let r = if black_box(true) { &vec![1] } else { &vec![2] }; see(&r[0]); }
fn f28() { let a = 1; let s; { let r = &a; let rr = &r; s = &**rr; } see(s); }
fn f29() { let mut a = 1; let s; { let r = &mut a; let rr = &r; s = &**rr; } see(s); }
fn f154() { let r; { r = &[[1, 2], [3, 4]][1]; } see(&r[0]); }
fn f155(i: usize) { let r; { r = &[1, 2][i]; } see(r); }
fn f156() { let r; { r = &&3; } see(r); }
fn f157() { let r: &mut [i32]; { r = &mut []; } set(r, 0); }
fn f158() { let r: &mut [i32]; { r = &mut [1]; } set(r, 0); }

// Parts of tuples and arrays.
fn f30() { let mut t = (1, 2); let (a, b) = (&mut t.0, &mut t.1); *a = *b; }
fn f31() { let mut t = (1, 2); let a = &mut t.0; let u = t; *a = 1; }
fn f32() { let mut t = (1, 2); let (a, b) = &mut t; swap(a, b); }
fn f33() { let mut t = [1, 2]; let [a, b] = &mut t; swap(a, b); }
fn f34() { let mut t = [1, 2]; swap(&mut t[0], &mut t[1]); }
fn f35() { let mut t = vec![1, 2]; swap(&mut t[0], &mut t[1]); }
fn f36() { let mut t = vec![(1, 2)]; swap(&mut t[0].0, &mut t[0].1); }
fn f37(t: &mut [(i32, i32)]) { swap(&mut t[0].0, &mut t[1].1); }
fn f38() { let mut t = (vec![1], vec![2]); both(&mut t.0, &t.1); }
fn f39() { let mut t = (vec![1], vec![2]); both(&mut t.0, &t.0); }
fn f40() { let (mut x, y) = (1, 2); let t = (&x, &y); x = 3; see(t.1); }
fn f41() { let (mut x, y) = (1, 2); let (a, b) = (&x, &y); x = 3; see(b); }
fn f42() { let (mut x, y) = (1, 2); let t = [&x, &y]; x = 3; see(t[1]); }

// Slices and vectors.
fn f43(s: &mut [i32]) { both(s, s); }
fn f44(s: &mut [i32]) { both(&mut s[..1], &s[1..]); }
fn f45(s: &mut [i32]) { let (a, b) = s.split_at_mut(1); both(a, b); both(b, a); }
fn f46(s: &mut [i32]) { let (a, b) = s.split_at_mut(1); s[0] = 1; both(a, b); }
fn f47(s: &mut [i32]) { let (a, b) = s.split_at(1); s[0] = 1; see(&b[0]); }
fn f48(s: &mut [i32]) { set(s, s.len()); }
fn f49(s: &mut [i32]) { set(&mut *s, s.len()); }
fn f50(s: &mut Vec<i32>) { set(s, s.len()); }
fn f51() { let mut v = vec![1]; set(&mut v, v.len()); }
fn f52(s: &mut [i32]) { s.swap(0, s.len() - 1); }
fn f53(s: &mut [usize]) { s.swap(s[0], s[1]); }
fn f54() { let mut v = vec![1]; v.swap(0, v.len() - 1); }
fn f55() { let mut v = [1]; v.swap(0, v.len() - 1); }
fn f56(v: &mut [i32; 2]) { v.swap(0, v.len() - 1); }
fn f57(v: &mut [i32; 2]) { set(v, v.len()); }
fn f58() { let mut v = vec![1]; v[v.len() - 1] = 2; }
fn f59() { let mut v = vec![0]; v[v[0]] = 2; }
fn f60() { let mut v = vec![0]; v[v[0]] += 2; }
fn f61() { let mut v = vec![0]; let x = v[v[0]]; }
fn f62() { let mut v = [0]; v[v[0]] = 2; }
fn f63(s: &mut [usize]) { s[s[0]] += s[s.len() - 1]; }
fn f64() { let mut v = vec![1]; v[0] = v[0] + v.len(); }
fn f65() { let mut v = vec![1]; v[0] += v[0]; }
fn f66() { let mut v = vec![1]; v[0] += &v[0]; }
fn f67() { let mut x = 1; x += &x; }
fn f68() { let mut g = vec![vec![1]]; g[0][g[0].len() - 1] = 2; }
fn f69(g: &mut [Vec<usize>]) { g[0][g[1][0]] = 2; }
fn f70(g: &mut [[usize; 2]]) { g[0][g[1][0]] = 2; }
fn f71() { let mut g = vec![vec![1]]; let row = &g[0]; g[1][0] = row[0]; }
fn f72() { let mut g = vec![vec![1]]; let row = &g[0]; g[1][0] = row[0]; see(&row[0]); }
fn f73() { let mut g = vec![vec![1]]; g[0] = g[1].clone(); }
fn f74(s: &mut [i32]) { s[..s.len() - 1].fill(0); }
fn f75(s: &mut [i32]) { s.fill(s[0]); }
fn f76(s: &mut [i32]) { s[..1].copy_from_slice(&s[1..]); }
fn f77(s: &mut [i32]) { s.copy_from_slice(s); }
fn f78(s: &mut [i32]) { let t = &s[..s.len() - 1]; }
fn f79(s: &mut [i32]) { let t = &mut s[..s.len() - 1]; }
fn f80(s: &mut [i32]) { s[bump(&mut s[0])] = 1; }
fn f81() { let mut v = vec![1]; let x = v[bump(&mut v[0])]; }
fn f82(mut s: &mut [i32]) { while !s.is_empty() { s[0] = 1; s = &mut s[1..]; } }
fn f83(mut s: &mut [i32]) { while s.len() > 1 { let (a, b) = s.split_at_mut(1); a[0] = 1; s = b; } }
fn f84(mut s: &[i32]) { while !s.is_empty() { s = &s[1..]; } }
fn f85() { let mut v = vec![1]; let r = &v[0]; v = vec![2]; see(r); }
fn f86() { let v = vec![1]; let r = &v[0]; let w = v; see(r); }
fn f87() { let (mut a, mut b) = (vec![1], vec![2]); let r = &a[0]; swap(&mut a, &mut b); see(r); }
fn f88() { let mut x = 1; println!("{} {}", x, bump(&mut x)); }
fn f89() { let mut x = 1; println!("{} {}", bump(&mut x), x); }
fn f90() { let mut x = 1; assert_eq!(x, bump(&mut x) as i32); }
fn f91() { let mut x = 1; let y = x + bump(&mut x) as i32; }
fn f92() { let mut x = 1; let r = black_box(&x); x = 2; see(r); }
fn f93() { let (mut x, y) = (1, 2); let r = std::cmp::max(&x, &y); x = 2; see(r); }

// References to references.
fn f94(mut a: &[i32], b: &[i32]) { a = b; }
fn f95(a: &[i32], b: &[i32]) { let mut c = a; c = b; }
fn f96(mut a: &mut [i32], mut b: &mut [i32]) { swap(&mut a, &mut b); }
fn f97(a: &mut [i32], b: &mut [i32]) { let (mut a, mut b) = (a, b); for _ in 0..3 { both(a, b); swap(&mut a, &mut b); } }
fn f98(a: &mut [i32], b: &mut [i32]) { let (mut a, mut b) = (a, b); for _ in 0..3 { both(a, b); (a, b) = (b, a); } }
fn f99(mut a: &mut [i32], mut b: &mut [i32]) { (a, b) = (b, a); }
fn f100(mut a: &[i32]) { let v = vec![1]; a = &v; }
fn f101(mut a: &[i32]) { a = &[1, 2]; }
fn f102(a: &mut &[i32]) { *a = &a[1..]; }
fn f103(a: &mut &[i32], b: &[i32]) { *a = b; }
fn f104(a: &mut &mut [i32]) { *a = &mut a[1..]; }
fn f105(mut a: &i32, b: &&i32) { a = *b; }
fn f106() { let (mut x, y) = (1, 2); let mut r = &y; let rr = &mut r; *rr = &x; x = 3; see(r); }
fn f107() { let (mut x, y) = (1, 2); let (mut r, mut s) = (&x, &y); swap(&mut r, &mut s); x = 3; see(s); }
fn f108() { let (mut x, y) = (1, 2); let mut t = [&y; 2]; t.fill(&x); x = 3; see(t[0]); }

// Loops and closures.
fn f109(s: &mut [i32]) { for x in s.iter() { s[0] = *x; } }
fn f110(s: &mut [i32]) { for x in s.iter_mut() { *x = s[0]; } }
fn f111(s: &mut [i32]) { for x in s.iter_mut() { *x = s.len() as i32; } }
fn f112(s: &mut [i32]) { for i in 0..s.len() { s[i] = 1; } }
fn f113(s: &mut [i32]) { for &x in s.iter() { s[0] = x; break; } }
fn f114(s: &mut [i32]) { for x in s.iter().copied() { s[0] = x; } }
fn f115(s: &mut [i32]) { for (a, b) in s.iter_mut().zip(s.iter()) { *a = *b; } }
fn f116(s: &mut [i32]) { for (a, b) in s.iter_mut().zip(0..s.len()) { *a = 1; } }
fn f117(s: &mut [i32]) { for (i, a) in (0..s.len()).zip(s.iter_mut()) { *a = 1; } }
fn f118(s: &mut [i32]) { for a in s.iter_mut().take(s.len() - 1) { *a = 1; } }
fn f119(s: &mut [i32]) { for a in s.chunks_mut(s.len() / 2) { a[0] = 1; } }
fn f120(s: &mut [i32]) { for w in s.windows(2) { s[0] = w[1]; } }
fn f121(s: &mut [i32]) { let mut best = &0; for x in s.iter() { best = x; } s[0] = 1; see(best); }
fn f122(s: &mut [i32]) { let mut z = 0; let mut last = &mut z; for x in s.iter_mut() { *x += *last; last = x; } }
fn f123() { let mut a = [1, 2]; for x in a { a[0] = x; } }
fn f124() { let mut a = [1, 2]; for x in &a { a[0] = *x; } }
fn f125(s: &mut [i32]) { for x in (0..2).map(|i| s[i]) { s[0] = x; } }
fn f126(s: &mut [i32]) { for i in (0..2).filter(|&i| s[i] > 0) { s[i] = 0; } }
fn f127(s: &mut [i32]) { s[0] = (0..2).map(|i| s[i]).sum::<i32>(); }
fn f128(s: &mut [i32]) { let n = (0..2).map(|i| { s[i] = 1; i }).count(); s[0] = 2; }
fn f129(s: &mut [i32]) { let n = s.iter().map(|x| { s[0] = 1; x }).count(); }
fn f130(s: &mut [i32]) { for x in (0..2).map(|i| &mut s[i]) { *x = 1; } }
fn f131(s: &[i32]) { for x in (0..2).map(|i| &s[i]) { see(x); } }
fn f132(s: &[i32]) { for x in (0..2).map(|i| &i) { see(x); } }
fn f133(s: &[i32]) { for x in s.chunks(2).map(|c| &c[0]) { see(x); } }
fn f134(s: &mut [i32]) { for x in s.chunks_mut(2).map(|c| &mut c[0]) { *x = 1; } }
fn f135() { let mut k = 1; for x in (0..2).map(|i| i * k) { k += x; } }
fn f136() { let mut k = 1; for x in (0..2).map(move |i| i * k) { k += x; } }
fn f137() { let mut k = 1; for x in (0..2).map(|i| { k += 1; i }) { see(&k); } }
fn f138() { let mut k = 1; let n = (0..2).map(|i| { k += 1; i }).filter(|&i| i < k).count(); }
fn f139() { let mut k = 1; let n = (0..2).map(|i| i + k).filter(|&i| i < k).count(); }
fn f140() { let mut t = (1, 2); for x in (0..2).map(|i| i * t.0) { t.1 += x; } }
fn f141() { let mut t = (1, 2); for x in (0..2).map(move |i| i * t.0) { t.1 += x; } }
fn f143(s: &mut [i32]) { let best = s.iter().fold(&0, |a, b| if b > a { b } else { a }); s[0] = 1; see(best); }
fn f144(s: &[i32]) { let mut last = &0; let n = s.iter().filter(|x| { last = *x; true }).count(); see(last); }
fn f145() { let mut last = &0; let n = (0..2).filter(|x| { last = x; true }).count(); see(last); }
fn f142() { let t = (vec![1], vec![2]); let n = (0..1).map(move |i| t.0[i]).count(); see(&t.1[0]); }
fn f153() { let t = (vec![1], vec![2]); let n = (0..1).map(move |i| t.0[i]).count(); see(&t.0[0]); }

// Guards.
fn f146() { let mut x = 1; match x { 1 if { x = 2; false } => {} _ => {} } }
fn f147() { let mut x = 1; match x { 1 => x = 2, _ => {} } }
fn f148() { let mut x = 1; match x { mut y if { y = 2; true } => {} _ => {} } }
fn f149() { let mut x = 1; match &mut x { y if *y > 0 => *y = 0, _ => {} } }
fn f150() { let mut t = (1, 2); match t { (ref a, _) => { t.1 = 1; see(a) } } }
fn f151() { let mut t = (1, 2); match t { (ref a, _) => { t.0 = 1; see(a) } } }
fn f149() { let mut x = 1; match x { y if { x = 2; true } => {} _ => {} } }

// The rest of an array.
fn f150() { let mut t = [1, 2, 3]; let [a, rest @ ..] = &mut t; *a = rest[0]; }
fn f151() { let mut t = [1, 2, 3]; let [_, ref rest @ ..] = t; let [.., ref mut z] = t; *z = rest[0]; }
fn f152() { let mut t = [1, 2, 3]; let [_, ref rest @ ..] = t; let [ref mut a, ..] = t; *a = rest[0]; }

fn main() {}

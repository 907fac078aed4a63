//! What may be `'static`, what a constant keeps, and what fits `str` and `[T; _]`.

type Entry = (&'static str, u8);
const TABLE: [i32; 2] = [1, 2];
static SHARED: [i32; 2] = [1, 2];
const fn one() -> i32 { 1 }
fn keep(_: &'static i32) {}
fn second(_: &i32, _: (&i32, &'static i32)) {}
fn set(slot: &mut &'static i32) { *slot = &1; }

fn f1() { keep(&1); keep(&SHARED[1]); keep(&TABLE[0]); }
fn f2() { let x = 1; keep(&x); }
fn f3(p: &i32) { keep(p); }
fn f4(p: &'static i32) { keep(p); let q = &*p; keep(q); }
fn f5(p: &i32) { second(p, (p, &1)); }
fn f6(p: &i32) { second(&1, (&1, p)); }
fn f7() { keep(&one()); }
fn f8(i: usize) { keep(&SHARED[i]); }
fn f9(i: usize) { keep(&TABLE[i]); }
fn f10() { let x = 1; let mut r = &x; set(&mut r); }
fn f11(slot: &mut &'static i32, p: &i32) { *slot = p; }
fn f12(slot: &mut &i32, p: &'static i32) { *slot = p; }
fn f13(mut s: &'static str, p: &str) { s = p; }
fn f14(p: &str) -> &'static str { p }
fn f15(p: &[&'static str]) -> &'static str { p[0] }
fn f16(p: &[&str]) -> &'static str { if p.is_empty() { return p[0]; } "" }
fn f17() -> &'static [i32] { let a = [1, 2]; &a }
fn f18() -> &'static [i32] { &TABLE[1..] }
fn f19(p: &Entry) -> Entry { (p.0, 1) }
fn f20(p: &str) -> Entry { (p, 1) }
fn f21(p: &str) -> &'static [u8] { p.as_bytes() }
fn f22(p: &'static &i32) -> &'static i32 { *p }
fn f23(p: &str) { let s: &'static str = p; }
fn f24(p: &str) { let s: &'static str; s = p; }
fn f25(p: &str) { let (s, n): Entry = (p, 1); }
fn f26(p: &str) { let (s, t): (&str, &'static str) = (p, ""); }
fn f27() { let x = 1; let _: &'static i32 = &x; }
fn f28(p: &[i32]) { p.iter().all(|x: &'static i32| true); }
fn f29(p: &[Entry]) { p.iter().all(|x: &Entry| true); }
fn f30(p: &i32) { std::hint::black_box::<&'static i32>(p); }
fn f31(p: &'static [i32]) -> &'static i32 { for x in p { return x; } &0 }
fn f32(v: Vec<i32>) -> &'static i32 { &v[0] }
fn f33() { const A: &[i32] = &[one(), 2]; const B: [&i32; 1] = [&one()]; }
fn f34() { const A: &i32 = { let x = 1; &x }; }
fn f35() { const A: usize = "abc".len() + "abc".as_bytes()[0] as usize; }
fn f36() { const A: bool = "a" == "b"; }
fn f37() { let a: [u8; _] = [1, 2]; let b: [u8; 2] = a; }
fn f38() { let a: [u8; _] = [1, 2]; let b: [u8; 3] = a; }
fn f39() { let a: [u8; _] = 1; }
fn f40() { let a: [&'static str; _] = ["a"]; }
fn f41(p: &str) { let a: [&'static str; _] = [p]; }
fn f42(p: &str) { let s = *p; }
fn f43(p: &str) { p == b"a"; }
fn f44(p: &str) { let b: &[u8] = p; }
fn f45(p: &str) { for c in p {} }
fn f46(p: &str) { p[0]; }
fn f47(p: &str) { println!("{p:x}"); }

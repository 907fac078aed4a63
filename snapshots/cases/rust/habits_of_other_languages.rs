// lathe: check
// Each slip gets one error, which says what Rust has in its place.
const SIZE = 3;

fn count(mut i: i32) { i++; }
fn choose(x: i32) -> i32 { x > 2 ? 1 : 0 }
fn chain(x: i32) { if x > 0 {} elif x < 0 {} }
fn both(x: bool) { if x and x {} }
fn declare() { int x = 3; }
fn repeat() { for (let i = 0; i < 3; i += 1) {} }
fn square(x: f64) -> f64 { x ** 2.0 }
fn equal(mut x: i32) { if x = 5 {} }
fn first(pair: (u8, u8)) -> u8 { pair[0] }
fn half() -> f64 { 1 }
fn greet() { println("hello"); }
fn is_a(c: char) -> bool { c == "a" }
fn quit() { std::process::exit(1); }
fn is_none(x: u8) { match x { None => {} } }

type Bytes = &[u8];

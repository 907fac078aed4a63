//! Patterns that cover every value, and those that do not.

const LIMIT: u8 = 10;

fn f1(x: u8) { match x { 0..=127 => {} 128..=255 => {} } }
fn f2(x: u8) { match x { 0..127 => {} 128.. => {} } }
fn f3(x: u8) { match x { ..LIMIT => {} LIMIT => {} 11..=u8::MAX => {} } }
fn f4(x: i8) { match x { ..0 => {} 1.. => {} } }
fn f5(x: i8) { match x { -128..=-1 | 0 => {} n @ 1.. => {} } }
fn f6(x: usize) { match x { 0..=usize::MAX => {} } }
fn f7(x: usize) { match x { 0 => {} 1.. => {} } }
fn f8(x: isize) { match x { isize::MIN.. => {} } }
fn f9(x: isize) { match x { ..0 => {} 0.. => {} } }
fn f10(x: u32) { match x % 2 { 0 => {} 1 => {} } }
fn f11(x: u8) { match x { n if n < 5 => {} n if n >= 5 => {} } }
fn f12(x: u8) { match x {} }
fn f13(x: u8) { match x { 5..=1 => {} _ => {} } }
fn f14(x: u8) { match x { 5..5 => {} _ => {} } }
fn f15(x: &u8) { match x { 0 => {} 1.. => {} } }
fn f16(x: &u8) { match x { &0 => {} &2..=255 => {} } }
fn f17(x: bool) { match x { true => {} } }
fn f18(x: bool, y: bool) { match (x, y) { (true, _) => {} (_, true) => {} (false, false) => {} } }
fn f19(x: bool, y: bool) { match (x, y) { (true, _) => {} (_, true) => {} } }
fn f20(x: bool, y: u8) { match (x, y) { (true, 0) | (false, 1..) => {} (false, 0) | (true, 1..) => {} } }
fn f21(x: (u8, (bool, u8))) { match x { (0, ..) => {} (_, (true, _)) => {} (1.., (false, ..=254)) => {} } }
fn f22(x: [bool; 3]) { match x { [true, ..] => {} [.., true] => {} [false, _, false] => {} } }
fn f23(x: [bool; 3]) { match x { [true, ..] => {} [.., true] => {} [_, true, _] => {} } }
fn f24(x: (u8, u8)) { let (0, y) = x; }
fn f25(x: (u8, u8)) { let (0..=255, y) = x; }
fn f26() { for (0, y) in [(1, 2)] {} }
fn f27() { let n = (0..3).map(|1| 2).count(); }

fn main() {}
fn s1(s: &str) { match s { "a" | "b" => {} _ => {} } }
fn s2(s: &str) { match s { "a" => {} } }
fn s3(s: &&str) { match s { "a" => {} _ => {} } }
fn s4(s: &&str) { match s { &"a" => {} _ => {} } }
fn s5(s: &(&str, bool)) { match s { ("a", true) => {} (_, false) => {} } }
fn s6(s: &str) { const A: &str = "a"; match s { A => {} _ => {} } }
fn s7(s: &&str) { const A: &str = "a"; match s { A => {} _ => {} } }
fn s8(s: &str) { match *s { "a" => {} _ => {} } }
fn s9(s: u8) { match s { "a" => {} _ => {} } }
fn s10(s: &str) { let "a" = s; }
const fn s11(s: &str) { match s { "a" => {} _ => {} } }
fn s12(s: &str) { match s { "a"..="b" => {} _ => {} } }
fn s13(mut s: &str) { match s { "a" if { s = "b"; true } => {} _ => {} } }
fn c1(c: char) { match c { 'a'..='z' | '_' => {} _ => {} } }
fn c2(c: char) { match c { ..='z' => {} } }
fn c3(c: char) { match c { b'a' => {} _ => {} } }

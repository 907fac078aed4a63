//! The disk cache knows a function by a hash of its tokens and of all that they can name.

use lathe_snapshots::Harness;

use super::save;

const PROGRAM: &str = r#"
const WIDTH: usize = 4;
const BASE: u8 = 10;
const LIMIT: u8 = twice(BASE);
const fn twice(x: u8) -> u8 { 2 * x }
type Small = u8;
mod near { pub const CHOICE: u8 = 1; pub fn name() -> u8 { 1 } }
mod far { pub const CHOICE: u8 = 2; pub fn name() -> u8 { 2 } }
use near::*;
use near::name as picked;

#[inline(never)] fn in_a_format() { print!("{:0WIDTH$} ", 7); }
#[inline(never)] fn through_a_call() { print!("{LIMIT} "); }
#[inline(never)] fn through_an_alias() { print!("{} ", Small::MAX); }
#[inline(never)] fn through_imports() { print!("{CHOICE} {} ", picked()); }
#[inline(never)] fn in_a_pattern() { print!("{}", match 3 { other @ 9 => other, THREE => 1, _ => 0 }); }
fn main() { in_a_format(); through_a_call(); through_an_alias(); through_imports(); in_a_pattern(); }
"#;

#[test]
fn an_edit_reaches_every_function_that_can_see_it() {
    let edits = [
        ("", "", "0007 20 255 1 1 1"),
        ("usize = 4", "usize = 2", "07 20 255 1 1 1"),
        ("u8 = 10", "u8 = 11", "07 22 255 1 1 1"),
        ("2 * x", "3 * x", "07 33 255 1 1 1"),
        ("Small = u8", "Small = i8", "07 33 127 1 1 1"),
        ("near::*", "far::*", "07 33 127 2 1 1"),
        ("near::name", "far::name", "07 33 127 2 2 1"),
        ("type Small", "const THREE: i32 = 4; type Small", "07 33 127 2 2 0"),
    ];
    let (folder, mut text) = (tempfile::tempdir().unwrap(), PROGRAM.to_owned());
    let command = format!("run --cache-dir {}", folder.path().join("cache").display());
    for (old, new, expected) in edits {
        text = text.replacen(old, new, 1);
        assert_eq!(Harness::default().output(&command, save(&folder, "main.rs", &text)), expected, "after `{new}`");
    }
}

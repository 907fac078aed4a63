// Strings and characters, constants that hold references, `'static`, and inferred lengths.
use std::hint::black_box;

type Entry = (&'static str, u32);

const EMPTY: &str = "";
const NAMES: [&str; 3] = ["zero", "één", ""];
const ROWS: &[&[u8]] = &[b"ab", &[1, 2, 3], &[]];
static PRICES: [Entry; 3] = [("tea", 3), ("rice", 12), ("日本酒", 40)];
const MIXED: [(u8, &(bool, [i16; 2], &str), &f64); 2] = [(1, &(true, [-1, 2], "a"), &0.5), (2, &(false, [3, 4], "b"), &1.5)];
const NESTED: &[&[&str]] = &[&NAMES, &["x", parity(3)]];
const LONG: [&str; 300] = {
    let (mut all, mut i) = ([""; 300], 0);
    while i < all.len() {
        all[i] = parity(i);
        i += 1;
    }
    all
};

const fn parity(n: usize) -> &'static str {
    if n % 2 == 0 { "even" } else { "odd" }
}

#[inline(never)]
fn choices(many: bool) -> &'static [&'static str] {
    if many { &["north", "south"] } else { NESTED[1] }
}

#[inline(never)]
fn dearest(entries: &'static [Entry]) -> &'static Entry {
    entries.iter().fold(&entries[0], |best, entry| if entry.1 > best.1 { entry } else { best })
}

fn main() {
    for (i, name) in NAMES.iter().enumerate() {
        println!("{i} [{name:>5}] [{name:*^6.2}] {name:8?} {} {}", name.len(), name.is_empty());
    }
    println!("{ROWS:?} {MIXED:?} {NESTED:#?}");
    println!("{} {} {}", LONG[black_box(299)], LONG[black_box(64)], LONG.into_iter().map(str::len).sum::<usize>());
    println!("{:?} {:?} {:?}", choices(true), choices(false), dearest(&PRICES));
    println!("{:?} {:4}|", "\"q\" 'a' \\ \t\r\n\0\x07\x7f é", "ab");

    let mut words: [&str; _] = ["pear", "fig", "apple"];
    words.swap(0, black_box(2));
    words[1] = parity(black_box(2));
    println!("{words:?} {} {} {}", words[0] < words[1], words[1] == "even", words[0].max(words[2]));
    println!("{} {:?}", words[0].bytes().rev().fold(0, |h, b| h * 3 + b as u32), words[2].as_bytes());

    for word in ["fig", "even", "", "figs"] {
 print!("{} ", match (word, word.len()) { ("fig" | EMPTY, _) => 'a', (_, 4) if word == "even" => 'é', _ => '日' });
}
for byte in 0..=255u8 {
 let c = black_box(byte) as char;
 print!("{c:?}{}", match c { 'a'..='z' => c.max('m'), '\n' => c, _ => ' ' });
}
println!("[{:^5}] [{:.0}] {} {:?}", '🦀', 'x', 'é' as u8, ['"', char::from(65)]);

let (rows, zeros): ([&[u8]; _], [u8; 2]) = ([b"a", b"bcd"], [0; _]);
    let grid: [[f32; _]; _] = [[1.0, 2.0], [3.0, 4.0]];
    println!("{rows:?} {zeros:?} {grid:?}");
    assert_eq!(words[0], PRICES[black_box(1)].0, "no {}", NAMES[0]);
}

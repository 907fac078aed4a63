//! Random iterator chains. Their closures print, so that they must run on the same items, in the same order, as under
//! rustc.

use fastrand::Rng;
use lathe_snapshots::{Harness, Outcome};

use super::{save, seeds};

const CHAINS: usize = 100;

struct Chain {
    text: String,
    /// An `i64` made of the item `x`.
    number: String,
    is_double_ended: bool,
    has_exact_size: bool,
    is_endless: bool,
}

fn amount(rng: &mut Rng, least: usize) -> String {
    let value = if rng.u8(..12) == 0 { 300 } else { rng.usize(least..6) };
    if rng.bool() { value.to_string() } else { format!("black_box({value})") }
}

fn source(rng: &mut Rng) -> Chain {
    let plain = |text, number: &str| Chain {
        text,
        number: number.to_owned(),
        is_double_ended: true,
        has_exact_size: true,
        is_endless: false,
    };
    let slice = format!("DATA[..black_box({})]", rng.usize(..=11));
    if rng.bool() {
        let pieces = ["chunks", "chunks_exact", "windows"][rng.usize(..3)];
        return match rng.u8(..5) {
            0 => plain(format!("{slice}.iter()"), "*x as i64"),
            1 => plain(format!("{slice}.iter().copied()"), "x as i64"),
            2 => plain(format!("{slice}.to_vec().into_iter()"), "x as i64"),
            _ => plain(format!("{slice}.{pieces}({})", amount(rng, 1)), "x[0] as i64 * 10 + x.len() as i64"),
        };
    }
    let (ty, bits) =
        [("u8", 8), ("i8", 8), ("i16", 16), ("i32", 32), ("u32", 32), ("u64", 64), ("i64", 64)][rng.usize(..7)];
    let base = ["T::MIN", "T::MAX - 12", "0T"][rng.usize(..3)].replace('T', ty);
    let (start, end) =
        (format!("black_box({base} + {})", rng.u8(..4)), format!("black_box({base} + {})", rng.u8(..=12)));
    let (range, has_exact_size) = match rng.u8(..5) {
        0 => {
            return Chain {
                is_double_ended: false,
                has_exact_size: false,
                is_endless: true,
                ..plain(format!("({start}..)"), "x as i64")
            };
        }
        1 | 2 => (format!("({start}..={end})"), bits <= 16),
        _ => (format!("({start}..{end})"), bits <= 32),
    };
    Chain { has_exact_size, ..plain(range, "x as i64") }
}

fn chain(rng: &mut Rng, adapters: usize) -> Chain {
    let mut chain = source(rng);
    for _ in 0..rng.usize(..=adapters) {
        let (number, counts) = (chain.number.clone(), chain.has_exact_size);
        let (adapter, keeps_back) = match rng.u8(..10) {
            0 | 1 if chain.is_double_ended => ("rev()".to_owned(), true),
            2 => (format!("step_by({})", amount(rng, 1)), counts),
            // A `zip` that `skip` exhausts may run a closure once less than under rustc: see the manual.
            3 if !(chain.text.contains("zip") && chain.text.contains("print")) => {
                (format!("skip({})", amount(rng, 0)), counts)
            }
            4 => {
                chain.is_endless = false;
                (format!("take({})", amount(rng, 0)), counts)
            }
            5 => {
                chain.number = format!("{{ let (i, x) = x; ({number}) ^ (i as i64) << 8 }}");
                ("enumerate()".to_owned(), counts)
            }
            6 => {
                let other = self::chain(rng, adapters / 2);
                chain.number =
                    format!("{{ let (x, y) = x; ({number}).wrapping_mul(7) ^ {{ let x = y; {} }} }}", other.number);
                (chain.has_exact_size, chain.is_endless) =
                    (counts && other.has_exact_size, chain.is_endless && other.is_endless);
                // A reversed `zip` may run the closures of its second side later than under rustc: see the manual.
                let is_reversible = other.is_double_ended && !other.text.contains("print");
                (format!("zip({})", other.text), chain.has_exact_size && is_reversible)
            }
            7 if !chain.is_endless => {
                chain.has_exact_size = false;
                (format!("filter(|&x| ({number}) % 3 != 1)"), true)
            }
            _ => {
                chain.number = "x".to_owned();
                let effect = if rng.bool() { "print!(\"<{x}>\");" } else { "" };
                (format!("map(|x| {{ let x: i64 = {number}; {effect} x }})"), true)
            }
        };
        chain.text = format!("{}.{adapter}", chain.text);
        chain.is_double_ended &= keeps_back;
    }
    chain
}

fn statement(rng: &mut Rng) -> String {
    let Chain { text, number, is_endless, .. } = chain(rng, 5);
    let result = match if is_endless { 0 } else { rng.u8(..7) } {
        3 => format!("{text}.count()"),
        4 => format!("{text}.map(|x| {number}).sum::<i64>()"),
        5 => format!("{text}.any(|x| ({number}) % 5 == 4)"),
        6 => format!("{text}.fold(1i64, |all, x| all.wrapping_mul(31) ^ ({number}))"),
        _ => format!(
            "{{ let mut n = 0; for x in {text} {{ n += 1; if n == 2 {{ continue; }} print!(\"{{}} \", {number}); if n > 14 {{ break; }} }} n }}"
        ),
    };
    format!("let result = {result}; println!(\"= {{result}} from {{}}\", {result:?});")
}

#[test]
fn chains_do_what_the_standard_library_does() {
    for mut rng in seeds() {
        let functions: String = (0..CHAINS)
            .map(|index| format!("#[inline(never)]\nfn f{index}() {{ {} }}\n", statement(&mut rng)))
            .collect();
        let calls: String = (0..CHAINS).map(|index| format!("f{index}(); ")).collect();
        let head = "use std::hint::black_box;\nstatic DATA: [i16; 11] = [3, -1, 4, 1, -5, 9, 2, 6, -5, 3, 5];\n";
        let folder = tempfile::tempdir().unwrap();
        let file = save(&folder, "chains.rs", format!("{head}{functions}fn main() {{ {calls}}}\n"));
        let expected = Outcome::under_rustc(&file, &["-Cno-prepopulate-passes"]);
        for options in ["-O2", "-O0 --target armv7"] {
            let found = Harness::default().run(options, &file);
            let disputes =
                expected.stdout.lines().zip(found.stdout.lines()).filter(|(expected, found)| expected != found);
            let disputes: String =
                disputes.map(|(expected, found)| format!("rustc: {expected}\nLathe: {found}\n")).collect();
            assert!(found == expected, "with `{options}`:\n{disputes}{}", found.stderr);
        }
    }
}

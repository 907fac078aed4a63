//! No `.rs` file crashes or hangs the compiler.

use lathe_base::{Options, SourceFile, Span};
use lathe_compiler::{Database, Setup};
use lathe_snapshots::{Harness, Outcome};

use super::{lathe_complaints, pieces, save, seeds, valid_programs};

const MANY: usize = 50_000;

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn input_past_a_limit_is_refused() {
    let value = |text: String| format!("fn main() {{ let x = {text}; }}");
    let cases = [
        (value(nested("(", "1", ")", MANY)), "limit"),
        (value(nested("{", "1", "}", MANY)), "limit"),
        (value(nested("[", "1", "]", MANY)), "limit"),
        (value(nested("-", "1", "", MANY)), "limit"),
        (value(nested("& ", "1", "", MANY)), "limit"),
        (value(nested("|a, b| ", "1", "", MANY)), "limit"),
        (value(nested("if true { 1 } else ", "{ 1 }", "", MANY)), "limit"),
        (value(nested("", "1", " + 1", MANY)), "limit"),
        (value(nested("", "1u8", ".max(1)", MANY)), "limit"),
        (value(nested("", "1", " as u8", MANY)), "limit"),
        (format!("type T = {};", nested("Vec<", "u8", ">", MANY)), "limit"),
        (format!("type T = {};", nested("[", "u8", "; 1]", MANY)), "limit"),
        (format!("use {}b;", "a::".repeat(MANY)), "limit"),
        (nested("mod a {", "", "}", MANY), "limit"),
        (nested("fn a() {", "", "}", MANY), "limit"),
        (format!("fn main() {{ let x = 1; {} }}", "let x = (x, x);".repeat(99)), "limit"),
        (format!("type T0 = u8; {}", numbered(99, |n| format!("type T{} = (T{n}, T{n});", n + 1))), "limit"),
        ("static BIG: [u8; 1 << 40] = [0; 1 << 40];".to_owned(), "limit"),
        ("static BIG: [u8; 1 << 30] = [0; 1 << 30];".to_owned(), "limit"),
        ("const A: u8 = loop {};".to_owned(), "limit"),
        (value(nested("", "(0..1)", ".rev()", 200) + ".count()"), "limit"),
        ("const fn f() -> u8 { f() } const A: u8 = f();".to_owned(), "limit"),
        (numbered(5000, |n| format!("const C{n}: u8 = C{};", (n + 1) % 5000)), "limit"),
        (numbered(5000, |n| format!("type T{n} = T{};", (n + 1) % 5000)), "limit"),
        (format!("fn f(c: bool) {{ {} }}", "let v = vec![1]; if c { return; }".repeat(2000)), "limit"),
        (format!("fn f(c: bool) {{ loop {{ {} }} }}", "let v = vec![1]; if c { break; }".repeat(2000)), "limit"),
        (format!("fn f(c: bool, t: ({})) {{ {} }}", "Vec<u8>,".repeat(400), "if c { return; }".repeat(2000)), "limit"),
        ("const A: u8 = B; const B: u8 = A;".to_owned(), "in terms of itself"),
        ("const A: [u8; A.len()] = [];".to_owned(), "in terms of itself"),
        ("type A = [B; 2]; type B = (A,);".to_owned(), "in terms of itself"),
        ("mod a { pub use crate::b::x; } mod b { pub use crate::a::x; }".to_owned(), "cannot find"),
        ("mod input;".to_owned(), "circular"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (text, expected) in cases {
        let complaints = lathe_complaints(&save(&folder, "input.rs", &text));
        let headline = complaints.first().and_then(|first| first.text.lines().next());
        assert!(headline.is_some_and(|it| it.contains(expected)), "{text:.80}: {headline:?}");
    }
}

#[test]
fn large_input_within_the_limits_runs() {
    let printed =
        |text: String| format!("fn main() {{ let n = std::hint::black_box(1); println!(\"{{}}\", {text}); }}");
    let cases = [
        (printed(nested("(", "n", ")", 240)), "1"),
        (printed(nested("", "n", " + n", 1899)), "1900"),
        (printed(nested("if n == 0 { 0 } else ", "{ 7 }", "", 300)), "7"),
        (printed(format!("{{ let mut t = 0; {} t }}", nested("for _ in 0..n {", "t += 1;", "}", 40))), "1"),
        (printed(format!("match n + 998 {{ {} _ => 0 }}", numbered(1000, |n| format!("{n} => {},", 2 * n)))), "1998"),
        (printed(format!("[{}][n * {MANY} - 1]", numbered(MANY, |n| format!("{n},")))), "49999"),
        (
            printed("C2000".to_owned())
                + "const C0: u32 = 0;"
                + &numbered(2000, |n| format!("const C{}: u32 = C{n} + 1;", n + 1)),
            "2000",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (text, expected) in cases {
        let Outcome { stdout, stderr, .. } = Harness::default().run("", save(&folder, "input.rs", &text));
        assert_eq!(stdout.trim(), expected, "{text:.120}: {stderr:.400}");
    }
}

#[test]
fn files_as_people_save_them_do_what_they_do_under_rustc() {
    let text = "\u{feff}#!/usr/bin/env lathe\n// Größe\nfn main() {\n\tlet (größe, r#in) = (vec![1], 2);\n\t\
                println!(\"é\n{größe:?}\");\n\t/* 宽 */ gro\u{308}ße[r#in];\n}";
    let folder = tempfile::tempdir().unwrap();
    let file = save(&folder, "my größe.rs", text.replace('\n', "\r\n"));
    Harness::default().run("", &file).agrees_with(&Outcome::under_rustc(&file, &[])).unwrap();
}

/// Whatever is accepted must also compile.
#[test]
fn damaged_programs_get_errors_and_no_internal_ones() {
    let (programs, folder) = (valid_programs(), tempfile::tempdir().unwrap());
    let mut rejected = 0;
    for mut rng in seeds() {
        for _ in 0..300 {
            let mut pieces = pieces(&programs[rng.usize(..programs.len())]);
            for _ in 0..rng.usize(1..4) {
                let (at, from) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
                let (end, stretch) =
                    (pieces.len().min(at + rng.usize(..6)), pieces[from..].iter().take(rng.usize(..12)));
                match rng.u8(..12) {
                    0 => pieces.truncate(at + 1),
                    1..6 => pieces.swap(at, from),
                    _ => drop(pieces.splice(at + 1..end.max(at + 1), stretch.copied().collect::<Vec<_>>())),
                }
            }
            let file = save(&folder, "input.rs", pieces.concat());
            if lathe_complaints(&file).is_empty() {
                Harness::default().output("build -O0 --emit loop", &file);
            } else {
                rejected += 1;
            }
        }
    }
    assert!(rejected > 100);
}

#[test]
fn an_editor_can_ask_about_any_place_of_a_file_that_is_being_typed() {
    let mut db =
        Database::new(Setup::default(), Options::new(lathe_codegen::resolve_target(None, None).unwrap()), None);
    let text = std::fs::read_to_string("programs/language/constants.rs").unwrap() + "// Größe\nuse crate::é::*;";
    let mut answers = 0;
    for (end, _) in text.char_indices().step_by(7) {
        let file = SourceFile::overlay(&mut db, "typed.rs".as_ref(), text[..end].into());
        let front_end = db.setup().language(&db, file).unwrap();
        for symbol in front_end.symbols(&db, file, file) {
            assert_eq!(text[symbol.name_span.range()], symbol.name);
        }
        for at in (0..=end as u32).rev().take(40).filter(|&at| text.is_char_boundary(at as usize)) {
            let Some(meaning) = front_end.meaning(&db, file, Span::new(file, at..at)) else { continue };
            assert!(meaning.span.start <= at && at <= meaning.span.end, "{meaning:?} at {at}");
            answers += 1;
        }
    }
    assert!(answers > 1000);
}

//! What registering a dialect brings, and that the tutorial shows this crate as it is.

mod small;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use lathe::Driver;
use lathe_snapshots::{Harness, files};

#[test]
fn snapshots() {
    Harness::new(Driver::new(arrays::registry())).assert_snapshots("cases");
}

/// The program that `cargo test` has built from `main.rs`.
fn compiler() -> Command {
    let test = std::env::current_exe().unwrap();
    Command::new(test.ancestors().nth(2).unwrap().join("examples/arrays"))
}

#[test]
fn a_second_build_comes_from_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| {
        compiler().args(["run", "cases/smooth.mlir", "--timings", "--cache-dir"]).arg(cache.path()).output().unwrap()
    });
    assert_eq!([&first.stdout[..], &second.stdout[..]], [b"664169499\n"; 2]);
    let generates_code = |timings: &[u8]| {
        String::from_utf8_lossy(timings).lines().any(|line| line.starts_with("machine code") && !line.ends_with(" 0"))
    };
    assert!(generates_code(&first.stderr) && !generates_code(&second.stderr));
}

#[test]
fn the_language_server_knows_the_ops() {
    let text = r"func.func @f(%a: i32) {\n%0 = arr.shift %a by 1 : i32\nreturn }";
    let document = r#""uri": "file:///f.mlir""#;
    let messages = [
        r#""id": 1, "method": "initialize", "params": {"capabilities": {}}"#.to_owned(),
        r#""method": "initialized", "params": {}"#.to_owned(),
        format!(
            r#""method": "textDocument/didOpen",
               "params": {{"textDocument": {{{document}, "languageId": "mlir", "version": 1, "text": "{text}"}}}}"#
        ),
        format!(
            r#""id": 2, "method": "textDocument/hover",
               "params": {{"textDocument": {{{document}}}, "position": {{"line": 1, "character": 8}}}}"#
        ),
    ];
    let mut server = compiler().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    for message in messages.map(|fields| format!(r#"{{"jsonrpc": "2.0", {fields}}}"#)) {
        write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
    }
    let mut answers = String::new();
    let mut output = BufReader::new(server.stdout.take().unwrap());
    while !(answers.contains(r#""id":2"#) && answers.contains("publishDiagnostics")) {
        let mut piece = Vec::new();
        assert_ne!(output.read_until(b'}', &mut piece).unwrap(), 0, "{answers}");
        answers += &String::from_utf8_lossy(&piece);
    }
    drop(input);
    output.read_to_string(&mut answers).unwrap();
    server.wait().unwrap();
    assert!(answers.contains("without its first `amount` elements"), "{answers}");
    assert!(answers.contains("`input` must be an array, but is i32"), "{answers}");
}

#[test]
fn the_tutorial_quotes_this_crate() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let sources = ["rs", "mlir", "snap"].into_iter().flat_map(|extension| files(".", extension));
    let sources: Vec<_> = sources.map(|file| lines(&std::fs::read_to_string(file).unwrap())).collect();
    let tutorial = std::fs::read_to_string("../../docs/writing-a-dialect.md").unwrap();
    let blocks = tutorial.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let quotes: Vec<_> = blocks.filter(|(language, _)| ["rust", "mlir", "text"].contains(language)).collect();
    assert!(quotes.len() > 5);
    for (_, quote) in quotes {
        assert!(sources.iter().any(|source| source.contains(&lines(quote))), "this is not in the crate:\n{quote}");
    }
}

#[test]
fn the_dialect_of_the_comparison_works() {
    let file = tempfile::NamedTempFile::with_suffix(".mlir").unwrap();
    let shifts = "%0 = arr.shift %a by 1 : !a %1 = arr.shift %0 by 2 : !a";
    std::fs::write(&file, format!("!a = !arr.array<f32> func.func @f(%a: !a) -> !a {{ {shifts} return %1 : !a }}"))
        .unwrap();
    let printed = Harness::new(small::driver()).output("opt --join-shifts", &file);
    assert!(printed.contains("{\n    %0 = arr.shift %arg0 by 3 : !arr.array<f32>\n    return %0"), "{printed}");
}

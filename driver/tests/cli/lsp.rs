//! The language server, through the protocol and in a real editor.

use serde_json::{Value, json};

use crate::client::{Client, range};
use crate::{Project, SUM, in_repository};

const MLIR: &str = r#"!word = i32
func.func private @pair(%x: !word) -> (!word, i1) {
  %c-1 = arith.constant -1 : i32
  %low, %carry = arith.addui_extended %x, %c-1 : i32, i1
  return %low, %carry : i32, i1
}
func.func @walk(%n: i32, %len: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  loop.for %i = %zero ult %n step %one : i32 {
    %both:2 = func.call @pair(%i) : (i32) -> (i32, i1)
  }
  loop.for %i = %zero ult %one step %one : i32 {
    check.bounds %i < %len : i32 at "walk.rs:1:1"
  }
  cf.br ^end(%n : i32)
^end(%last: i32):
  %big = arith.cmpi ugt, %last, %len : i32
  cf.assert %big, "small"
  return
}
"#;

fn with_mlir() -> (Project, Client) {
    let project = Project::with(&[]);
    let mut client = Client::start(&project, "");
    client.open("a.mlir", MLIR);
    client.expect_errors("a.mlir", &[]);
    (project, client)
}

fn each(list: &Value, show: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(show).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn hover(client: &mut Client, name: &str, line: u32, character: u32) -> String {
    text(&client.ask("hover", name, line, character)["contents"]["value"])
}

/// The hints about checks, each as `line:column fate`.
fn fates(client: &mut Client, name: &str, lines: [u32; 2]) -> Vec<String> {
    let range = json!({"start": {"line": lines[0], "character": 0}, "end": {"line": lines[1], "character": 0}});
    let hints =
        client.request("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri(name)}, "range": range}));
    let mut hints = hints.unwrap();
    hints.as_array_mut().unwrap().retain(|hint| text(&hint["tooltip"]).contains(" check "));
    each(&hints, |hint| {
        format!("{}:{} {}", hint["position"]["line"], hint["position"]["character"], text(&hint["label"]))
    })
}

fn code(client: &mut Client, name: &str, line: u32, stage: &str) -> Result<Value, i32> {
    let mut argument = client.cursor(name, line, 0);
    argument["stage"] = stage.into();
    client.request("workspace/executeCommand", json!({"command": "lathe.functionCode", "arguments": [argument]}))
}

#[test]
fn the_life_cycle_follows_the_protocol() {
    let project = Project::with(&[]);
    let mut client = Client::spawn(&project, "-j1");
    assert_eq!(client.request("textDocument/hover", client.cursor("a.rs", 0, 0)), Err(-32002));
    let capabilities = &client.request("initialize", json!({"capabilities": {}})).unwrap()["capabilities"];
    assert_eq!(capabilities["textDocumentSync"]["change"], 2);
    assert_eq!(client.request("textDocument/rename", json!({})), Err(-32601));
    assert_eq!(client.request("textDocument/hover", json!({"position": 1})), Err(-32602));
    assert_eq!(client.ask("hover", "never-opened.rs", 0, 0), Value::Null);
    assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(client.request("textDocument/hover", client.cursor("a.rs", 0, 0)), Err(-32600));
    assert_eq!(client.exit_code(), Some(0));
    assert_eq!(Client::start(&project, "").exit_code(), Some(1));
}

#[test]
fn every_broken_function_has_its_error_in_utf16_columns() {
    let mut client = Client::start(&Project::with(&[]), "");
    let saved = "\u{feff}func.func @\"é𝄞\"() { return %a : i32 }\r\nfunc.func @g() {\r  return %b : i32\r\n}";
    for name in ["my%20dir/%C3%A9.mlir", "untitled:Untitled-1"] {
        client.open(name, saved);
        client.expect_errors(name, &["L0201 0:29-31", "L0201 2:9-11"]);
        client.edit(name, [0, 29, 37], "");
        client.expect_errors(name, &["L0201 2:9-11"]);
        client.edit(name, [2, 9, 1000], "// 𝄞\r\n");
        client.expect_errors(name, &[]);
        client.edit(name, [1000, 0, 0], "\nnonsense.op");
        client.expect_errors(name, &["L0201 5:0-11"]);
        client.notify("textDocument/didClose", json!({"textDocument": {"uri": client.uri(name)}}));
        client.expect_errors(name, &[]);
    }
}

#[test]
fn mlir_hover_shows_types_and_documentation() {
    let (_project, mut client) = with_mlir();
    for (line, character, shown) in [
        (3, 44, "%c-1 : i32"),
        (4, 17, "%carry : i1"),
        (10, 5, "%both : i32, i1"),
        (13, 18, "%i : i32"),
        (17, 27, "%last : i32"),
        (10, 27, "func.func private @pair(%x: !word) -> (!word, i1)"),
        (1, 30, "!word = i32"),
        (17, 12, "arith.cmpi : (i32, i32) -> i1"),
    ] {
        assert_eq!(hover(&mut client, "a.mlir", line, character), format!("```mlir\n{shown}\n```"));
    }
    assert!(hover(&mut client, "a.mlir", 13, 6).ends_with("Panics unless `index < len`, compared as unsigned."));
}

#[test]
fn mlir_navigation_and_completion_work_on_broken_code() {
    let (_project, mut client) = with_mlir();
    client.edit("a.mlir", [13, 22, 26], "%");
    for (line, character, found) in [(13, 18, "12:11-13"), (10, 31, "9:11-13"), (15, 9, "16:0-4"), (10, 27, "1:18-23")]
    {
        assert_eq!(range(&client.ask("definition", "a.mlir", line, character)), found);
    }
    assert_eq!(each(&client.ask("references", "a.mlir", 8, 3), range), ["9:34-38", "12:26-30", "12:36-40"]);
    let mut with_definition = client.cursor("a.mlir", 0, 2);
    with_definition["context"] = json!({"includeDeclaration": true});
    let mentions = client.request("textDocument/references", with_definition).unwrap();
    assert_eq!(each(&mentions, range), ["0:0-5", "1:28-33", "1:39-44"]);
    assert_eq!(
        each(&client.ask("documentSymbol", "a.mlir", 0, 0), |it| text(&it["name"])),
        ["!word", "@pair", "@walk"]
    );

    let mut offered =
        |line, character| each(&client.ask("completion", "a.mlir", line, character), |it| text(&it["label"]));
    assert_eq!(offered(13, 23), ["%i", "%len", "%n", "%one", "%zero"]);
    assert_eq!(offered(10, 25), ["@pair", "@walk"]);
    assert_eq!(offered(15, 9), ["^end"]);
    assert!(offered(13, 10).contains(&"check.slice".to_owned()));
    assert!(offered(15, 5).contains(&"cf.cond_br".to_owned()));
}

#[test]
fn code_follows_the_typing() {
    let (_project, mut client) = with_mlir();
    for (stage, language, seen) in [
        ("loop", "mlir", "arith.constant -1"),
        ("llvm-dialect", "mlir", "llvm.func"),
        ("llvm-ir", "llvm", "define"),
        ("asm", "asm", "pair:"),
    ] {
        let shown = code(&mut client, "a.mlir", 3, stage).unwrap();
        assert_eq!([&shown["function"], &shown["language"]], ["pair", language]);
        assert!(text(&shown["text"]).contains(seen), "{shown}");
    }
    client.edit("a.mlir", [2, 24, 26], "777");
    assert!(text(&code(&mut client, "a.mlir", 3, "cfg").unwrap()["text"]).contains("777"));
    client.edit("a.mlir", [2, 24, 27], "");
    assert_eq!(code(&mut client, "a.mlir", 3, "cfg").unwrap()["text"], Value::Null);
    assert_eq!(fates(&mut client, "a.mlir", [6, 21]), ["18:25 kept"], "a broken callee spoils no caller");
    assert_eq!(code(&mut client, "a.mlir", 0, "cfg"), Ok(Value::Null));
    assert_eq!(code(&mut client, "a.mlir", 3, "exe"), Err(-32803));
}

#[test]
fn a_request_is_answered_once_when_cancelled_or_overtaken() {
    let mut client = Client::start(&Project::with(&[]), "-j1");
    let many: String =
        (0..2000).map(|n| format!("func.func @f{n}(%c: i1) {{ cf.assert %c, \"no\" return }}\n")).collect();
    client.open("a.mlir", &many);
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 2000, "character": 0}});
    let everything = json!({"textDocument": {"uri": client.uri("a.mlir")}, "range": range});
    let id = client.send("textDocument/inlayHint", everything.clone());
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.response(id), Err(-32800));
    let id = client.send("textDocument/inlayHint", everything);
    client.edit("a.mlir", [1999, 38, 38], "x");
    assert_eq!(client.response(id), Err(-32801));
    client.expect_errors("a.mlir", &["L0201 1999:37-40"]);
}

const PART: &str = "pub fn at(values: &[u8], index: usize) -> u8 {\n    values[index]\n}\n";
const ROOT: &str = "mod part;
pub fn first(values: &[u8; 4], n: usize) -> u8 {
    let é = part::at(values, n % 4);
    é + values[n]
}
fn main() {}
";

#[test]
fn a_module_is_checked_with_its_program_and_follows_the_disk() {
    let project = Project::with(&[("root.rs", ROOT), ("part.rs", PART)]);
    let mut client = Client::start(&project, "");
    client.open("part.rs", PART);
    client.edit("part.rs", [0, 7, 9], "renamed");
    client.expect_errors("root.rs", &["E0425 2:18-20"]);
    project.write("root.rs", ROOT.replace("at(", "renamed("));
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": client.uri("root.rs"), "type": 2}]}));
    client.expect_errors("root.rs", &[]);
}

#[test]
fn rust_has_hover_definitions_symbols_and_hints() {
    let project = Project::with(&[("root.rs", ROOT), ("part.rs", PART)]);
    let mut client = Client::start(&project, "");
    client.open("root.rs", &ROOT.replace("main() {}", "main() { 1 + }"));
    client.open("part.rs", PART);
    assert!(hover(&mut client, "root.rs", 3, 4).contains("é: u8"));
    assert_eq!(range(&client.ask("definition", "root.rs", 3, 4)), "2:8-9");
    let callee = client.ask("definition", "root.rs", 2, 19);
    assert_eq!((text(&callee["uri"]), range(&callee)), (client.uri("part.rs"), "0:7-9".to_owned()));
    assert_eq!(each(&client.ask("documentSymbol", "root.rs", 0, 0), |it| text(&it["name"])), ["part", "first", "main"]);
    assert_eq!(fates(&mut client, "root.rs", [3, 6]), ["3:17 kept"]);
    assert_eq!(fates(&mut client, "part.rs", [0, 3]), ["1:17 proved"], "the fate is that in the caller");
}

#[test]
fn beside_rust_analyzer_only_hints_and_code_remain() {
    let mut client = Client::start(&Project::with(&[]), "--hints-only -j1");
    client.open("sum.rs", &SUM.replace("println", "unknown"));
    client.open("a.mlir", "nonsense.op");
    client.expect_errors("a.mlir", &["L0201 0:0-11"]);
    assert!(!client.has_news_of("sum.rs"));
    assert_eq!(client.ask("hover", "sum.rs", 4, 9), Value::Null);
    assert_eq!(fates(&mut client, "sum.rs", [0, 20]), ["4:29 kept"]);
    assert_eq!(code(&mut client, "sum.rs", 4, "asm").unwrap()["function"], "sum");
}

#[test]
fn neovim_shows_hints_errors_and_code() {
    let project = Project::with(&[("sum.rs", SUM)]);
    let editor =
        "HOME=$PWD nvim --headless --clean -n --cmd \"set runtimepath+=$PLUGIN\" -c \"luafile $PLUGIN/test.lua\"";
    let ended = project.command(editor).env("PLUGIN", in_repository("editors/neovim")).output().unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
}

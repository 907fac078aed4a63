//! An editor that types into one document and waits for a language server's diagnostics.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    text: String,
    version: i32,
    /// Whether the server takes changes, and not only whole texts.
    is_incremental: bool,
}

impl Editor {
    /// Starts a server, and opens `text` as a file called `name`.
    pub fn open(server: &mut Command, name: &str, text: String) -> Self {
        let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let uri = format!("file://{}", std::path::absolute(name).unwrap().display());
        let mut editor = Self { server, output, uri, text, version: 0, is_incremental: false };
        let answer = editor.request("initialize", json!({"capabilities": {}}));
        editor.is_incremental = answer["capabilities"]["textDocumentSync"]["change"] == 2;
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.uri, "languageId": "", "version": 0, "text": editor.text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        assert_eq!(editor.errors(), 0);
        editor
    }

    /// Replaces the first `old` by `new`. Returns the time until the diagnostics came, and their number.
    pub fn replace(&mut self, old: &str, new: &str) -> (Duration, usize) {
        let start = self.text.find(old).expect("the text is there");
        let range = json!({"start": self.position(start), "end": self.position(start + old.len())});
        self.text.replace_range(start..start + old.len(), new);
        self.version += 1;
        let (document, started) = (json!({"uri": self.uri, "version": self.version}), Instant::now());
        let changes =
            if self.is_incremental { json!([{"range": range, "text": new}]) } else { json!([{"text": self.text}]) };
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        let errors = self.errors();
        (started.elapsed(), errors)
    }

    /// Asks for the hints and the assembly where `text` is, as an editor does after each edit.
    pub fn look_at(&mut self, text: &str) {
        let (at, document) = (self.position(self.text.find(text).unwrap()), json!({"uri": self.uri}));
        self.request("textDocument/inlayHint", json!({"textDocument": document, "range": {"start": at, "end": at}}));
        let arguments = json!([{"textDocument": document, "position": at, "stage": "asm"}]);
        self.request("workspace/executeCommand", json!({"command": "lathe.functionCode", "arguments": arguments}));
    }

    pub fn resident_megabytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB"));
        kibibytes.unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
    }

    /// The texts are ASCII.
    fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        json!({"line": before.matches('\n').count(), "character": offset - before.rfind('\n').map_or(0, |end| end + 1)})
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let request = Request::new(self.version.into(), method.to_owned(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.wait_for(
            |message| if let Message::Response(it) = message { Some(it.response_result.unwrap()) } else { None },
        )
    }

    fn errors(&mut self) -> usize {
        let version = self.version;
        self.wait_for(|message| match message {
            Message::Notification(notice) if notice.params["version"] == version => {
                Some(notice.params["diagnostics"].as_array()?.len())
            }
            _ => None,
        })
    }

    fn wait_for<T>(&mut self, pick: impl FnMut(Message) -> Option<T>) -> T {
        std::iter::from_fn(|| Message::read(&mut self.output).unwrap()).find_map(pick).expect("the server has ended")
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

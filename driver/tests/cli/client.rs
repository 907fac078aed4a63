//! A client for `lathe lsp`.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Project;

pub struct Client {
    server: Child,
    inbox: Receiver<Message>,
    folder: String,
    /// Counts requests and versions alike.
    count: i32,
    /// The last `publishDiagnostics` of each URI that no test has taken yet.
    published: HashMap<String, Value>,
}

impl Client {
    /// A server that has not been initialised.
    pub fn spawn(project: &Project, options: &str) -> Self {
        let mut command = project.command(&format!("cd / && exec lathe lsp {options}"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it).ok())
        });
        Self { server, inbox, folder: project.path("").display().to_string(), count: 0, published: HashMap::new() }
    }

    pub fn start(project: &Project, options: &str) -> Self {
        let mut client = Self::spawn(project, options);
        client.request("initialize", json!({"capabilities": {}})).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { format!("file://{}{name}", self.folder) }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request = Request::new(self.count.into(), method.to_owned(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.count
    }

    fn receive(&mut self) -> Message {
        let message = self.inbox.recv_timeout(Duration::from_secs(60)).expect("the server says nothing");
        if let Message::Notification(Notification { method, params }) = &message {
            assert_eq!(method, "textDocument/publishDiagnostics", "{params}");
            self.published.insert(params["uri"].as_str().unwrap().to_owned(), params.clone());
        }
        message
    }

    /// The result or the error code of the next response, which must be to `id`.
    pub fn response(&mut self, id: i32) -> Result<Value, i32> {
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, id.into());
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let id = self.send(method, params);
        self.response(id)
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "languageId": "mlir", "version": self.count, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Replaces the UTF-16 columns `from..to` of a line.
    pub fn edit(&mut self, name: &str, [line, from, to]: [u32; 3], text: &str) {
        self.count += 1;
        let range = json!({"start": {"line": line, "character": from}, "end": {"line": line, "character": to}});
        let document = json!({"uri": self.uri(name), "version": self.count});
        let changes = json!([{"range": range, "text": text}]);
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    /// Waits until the errors of a file, each as `CODE line:from-to`, are `expected`.
    #[track_caller]
    pub fn expect_errors(&mut self, name: &str, expected: &[&str]) {
        let (uri, mut last) = (self.uri(name), None);
        while last.as_ref().is_none_or(|errors: &Vec<String>| errors != expected) {
            if let Some(published) = self.published.remove(&uri) {
                let errors = published["diagnostics"].as_array().unwrap().iter();
                last = Some(errors.map(|it| format!("{} {}", it["code"].as_str().unwrap(), range(it))).collect());
                println!("{published}");
            } else {
                self.receive();
            }
        }
    }

    pub fn has_news_of(&self, name: &str) -> bool {
        self.published.contains_key(&self.uri(name))
    }

    pub fn cursor(&self, name: &str, line: u32, character: u32) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}, "position": {"line": line, "character": character}})
    }

    /// Asks `textDocument/METHOD` at a position.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        self.request(&format!("textDocument/{method}"), self.cursor(name, line, character)).unwrap()
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

/// The `range` of a message as `line:from-to`.
pub fn range(holder: &Value) -> String {
    let (start, end) = (&holder["range"]["start"], &holder["range"]["end"]);
    format!("{}:{}-{}", start["line"], start["character"], end["character"])
}

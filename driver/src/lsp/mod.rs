//! `lathe lsp`: a language server on standard input and output.
//!
//! One thread owns the [`Workspace`] and does all the talking. Each request, and the check after each edit, is a job on
//! a snapshot. An edit cancels the jobs that are running, and salsa keeps what they had finished.

mod code;
mod diagnostics;
mod hints;
mod protocol;
mod requests;
mod workspace;

use std::collections::HashMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use lathe_compiler::{Database, Setup};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use rayon::ThreadPool;
use salsa::{CancellationToken, Cancelled, Database as _};
use serde_json::{Value, json};

use crate::cli::LspArgs;
use crate::error::{Context, Result};
use crate::report::internal_error;
use crate::session::{options, target};
use diagnostics::Errors;
use protocol::Parameters;
use requests::{Answer, Handler};
use workspace::Workspace;

/// What the main thread waits for.
enum Event {
    /// `None` is the end of the input.
    Received(io::Result<Option<Message>>),
    Answered(RequestId, std::result::Result<Answer, Stopped>),
    /// With the number of the check.
    Checked(u64, std::result::Result<Errors, Stopped>),
}

/// Why a job has no result.
enum Stopped {
    Cancelled,
    Panicked(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server<'a> {
    workspace: Workspace,
    pool: &'a ThreadPool,
    events: Sender<Event>,
    phase: Phase,
    /// The requests that are still owed an answer.
    pending: HashMap<RequestId, CancellationToken>,
    /// Counts the edits. Only a check of the newest text is published.
    edits: u64,
    published: Errors,
    /// Whether the client can be told to ask for hints again.
    refreshes_hints: bool,
}

/// Serves until the client says `exit`, and returns the exit code that the protocol prescribes.
pub fn serve(setup: &Setup, pool: &ThreadPool, arguments: &LspArgs) -> Result<u8> {
    let options = options(&arguments.code, target(&arguments.code.target, None)?);
    let (events, inbox) = channel();
    let from_client = events.clone();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let received = Message::read(&mut input);
            let is_last = !matches!(received, Ok(Some(_)));
            if from_client.send(Event::Received(received)).is_err() || is_last {
                break;
            }
        }
    });
    let mut server = Server {
        workspace: Workspace::new(Database::new(setup.clone(), options, None), arguments.hints_only),
        pool,
        events,
        phase: Phase::Starting,
        pending: HashMap::new(),
        edits: 0,
        published: Errors::new(),
        refreshes_hints: false,
    };
    let mut checked = 0;
    loop {
        // A burst of edits is checked once, at its end.
        let event = inbox.try_recv().or_else(|_| {
            if std::mem::replace(&mut checked, server.edits) != server.edits {
                let edits = server.edits;
                server.spawn(diagnostics::errors, move |errors| Event::Checked(edits, errors));
            }
            inbox.recv()
        });
        let handled = match event.expect("the server holds a sender") {
            Event::Received(received) => match received.cannot("read the client's message")? {
                Some(Message::Request(request)) => server.request(request),
                Some(Message::Notification(notice)) if notice.method != "exit" => server.notification(notice),
                Some(Message::Response(_)) => Ok(()),
                Some(Message::Notification(_)) | None => return Ok(u8::from(server.phase != Phase::ShutDown)),
            },
            Event::Answered(id, answer) => server.answered(id, answer),
            Event::Checked(edits, errors) if edits == server.edits => server.publish(errors),
            Event::Checked(..) => Ok(()),
        };
        handled.cannot("write to the client")?;
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

fn refuse(id: RequestId, code: ErrorCode, why: impl Into<String>) -> io::Result<()> {
    send(Response::new_err(id, code as i32, why.into()))
}

fn log_error(message: &str) -> io::Result<()> {
    send(Notification::new("window/logMessage".to_owned(), json!({"type": 1, "message": message})))
}

fn capabilities() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": {"includeText": false}},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "completionProvider": {"triggerCharacters": ["%", "^", "@", "#", "!", "."]},
        "inlayHintProvider": true,
        "executeCommandProvider": {"commands": [code::COMMAND]},
    })
}

impl Server<'_> {
    /// Starts `job` on a snapshot, and returns what cancels it.
    fn spawn<T>(
        &self,
        job: impl FnOnce(&Workspace) -> T + Send + 'static,
        event: impl FnOnce(std::result::Result<T, Stopped>) -> Event + Send + 'static,
    ) -> CancellationToken {
        let (snapshot, events) = (self.workspace.clone(), self.events.clone());
        let token = snapshot.db.cancellation_token();
        self.pool.spawn_fifo(move || {
            let guarded = move || lathe_compiler::contain("the language server", || job(&snapshot));
            let outcome = match catch_unwind(AssertUnwindSafe(guarded)) {
                Ok(Ok(value)) => Ok(value),
                Ok(Err(fault)) => Err(Stopped::Panicked(internal_error(&fault.to_string()))),
                // `contain` lets nothing else through.
                Err(payload) => {
                    debug_assert!(payload.is::<Cancelled>());
                    Err(Stopped::Cancelled)
                }
            };
            let _ = events.send(event(outcome));
        });
        token
    }

    fn request(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                self.refreshes_hints = params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
                let server = json!({"name": "lathe", "version": env!("CARGO_PKG_VERSION")});
                send(Response::new_ok(id, json!({"capabilities": capabilities(), "serverInfo": server})))
            }
            (Phase::Starting, _) => refuse(id, ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(id, ErrorCode::InvalidRequest, "the server has shut down"),
            (Phase::Running, "initialize") => refuse(id, ErrorCode::InvalidRequest, "the server is running already"),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                send(Response::new_ok(id, ()))
            }
            (Phase::Running, "workspace/executeCommand") if params["command"] == code::COMMAND => {
                self.start(id, code::COMMAND, params["arguments"][0].clone())
            }
            (Phase::Running, "workspace/executeCommand") => {
                refuse(id, ErrorCode::InvalidParams, format!("there is no command {}", params["command"]))
            }
            (Phase::Running, method) => self.start(id, method, params),
        }
    }

    fn start(&mut self, id: RequestId, method: &str, parameters: Value) -> io::Result<()> {
        let Some(handler) = Handler::of(method) else {
            return refuse(id, ErrorCode::MethodNotFound, format!("the server has no method `{method}`"));
        };
        let parameters: Parameters = match serde_json::from_value(parameters) {
            Ok(parameters) => parameters,
            Err(error) => return refuse(id, ErrorCode::InvalidParams, error.to_string()),
        };
        let key = id.clone();
        let token =
            self.spawn(move |workspace| handler.run(workspace, &parameters), |answer| Event::Answered(id, answer));
        self.pending.insert(key, token);
        Ok(())
    }

    fn answered(&mut self, id: RequestId, answer: std::result::Result<Answer, Stopped>) -> io::Result<()> {
        if self.pending.remove(&id).is_none() {
            return Ok(());
        }
        match answer {
            Ok(Ok(result)) => send(Response { id, response_result: Ok(result) }),
            Ok(Err(why)) => refuse(id, ErrorCode::RequestFailed, why),
            Err(Stopped::Cancelled) => refuse(id, ErrorCode::ContentModified, "the text has changed"),
            Err(Stopped::Panicked(why)) => refuse(id, ErrorCode::InternalError, why),
        }
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let workspace = &mut self.workspace;
        let method = if self.phase == Phase::Running { method.as_str() } else { "" };
        match method {
            "$/cancelRequest" => return self.cancel(&params["id"]),
            "workspace/didChangeWatchedFiles" | "textDocument/didSave" => workspace.reload(),
            "textDocument/didOpen" | "textDocument/didChange" | "textDocument/didClose" => {
                let Parameters { text_document, content_changes, .. } = match serde_json::from_value(params) {
                    Ok(parameters) => parameters,
                    Err(error) => return log_error(&format!("cannot read `{method}`: {error}")),
                };
                match method {
                    "textDocument/didChange" => workspace.change(&text_document, &content_changes),
                    "textDocument/didOpen" => workspace.open(text_document),
                    _ => workspace.close(&text_document.uri),
                }
                if method != "textDocument/didChange" {
                    workspace.reload();
                }
            }
            _ => return Ok(()),
        }
        self.edits += 1;
        // A client asks again by itself after an edit, but cannot know that a file depends on another.
        if self.refreshes_hints && method != "textDocument/didChange" {
            send(Request::new(format!("refresh {}", self.edits).into(), "workspace/inlayHint/refresh".to_owned(), ()))?;
        }
        Ok(())
    }

    fn cancel(&mut self, id: &Value) -> io::Result<()> {
        let pending = serde_json::from_value(id.clone()).ok().and_then(|id: RequestId| self.pending.remove_entry(&id));
        let Some((id, token)) = pending else { return Ok(()) };
        token.cancel();
        refuse(id, ErrorCode::RequestCanceled, "the request was cancelled")
    }

    /// Tells the client of each open document, and of each other file whose errors have changed.
    fn publish(&mut self, errors: std::result::Result<Errors, Stopped>) -> io::Result<()> {
        let errors = match errors {
            Ok(errors) => errors,
            Err(Stopped::Panicked(why)) => return log_error(&why),
            // With no edit, the check was waiting for a request that failed or was cancelled.
            Err(Stopped::Cancelled) => {
                self.edits += 1;
                return Ok(());
            }
        };
        let old = std::mem::replace(&mut self.published, errors);
        let changed = old.keys().chain(self.published.keys()).filter(|&uri| old.get(uri) != self.published.get(uri));
        let due: HashMap<_, _> = changed.map(|uri| (uri.as_str(), None)).chain(self.workspace.versions()).collect();
        due.into_iter().try_for_each(|(uri, version)| {
            let mut params = json!({"uri": uri, "diagnostics": self.published.get(uri).map_or(&[][..], |all| all)});
            version.into_iter().for_each(|version| params["version"] = version.into());
            send(Notification { method: "textDocument/publishDiagnostics".to_owned(), params })
        })
    }
}

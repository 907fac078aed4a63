//! The editor's open documents, laid over the files on disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lathe_base::{SourceFile, Span};
use lathe_compiler::{Database, Program};
use serde_json::{Value, json};

use super::protocol::{Change, Range, TextDocument, path_of, uri_of};

/// What the server knows. A clone is a snapshot for one job: an edit cancels the job, and waits until it is dropped.
#[derive(Clone)]
pub struct Workspace {
    pub db: Database,
    /// By the URI as the client spells it.
    documents: BTreeMap<String, Document>,
    /// Whether `.rs` files are left to rust-analyzer, but for hints and code.
    hints_only: bool,
}

#[derive(Clone, Copy)]
struct Document {
    file: SourceFile,
    version: Option<i32>,
}

impl Workspace {
    pub fn new(db: Database, hints_only: bool) -> Self {
        Self { db, documents: BTreeMap::new(), hints_only }
    }

    pub fn open(&mut self, document: TextDocument) {
        // A buffer that was never saved has no path, so its language stands for the extension.
        let extension = if document.language_id == "rust" { "rs" } else { &document.language_id };
        let unsaved = || PathBuf::from(format!("{}.{extension}", document.uri.replace('/', "-")));
        let path = path_of(&document.uri).unwrap_or_else(unsaved);
        let file = SourceFile::overlay(&mut self.db, &path, normalized(&document.text).into());
        self.documents.insert(document.uri, Document { file, version: document.version });
    }

    pub fn change(&mut self, changed: &TextDocument, changes: &[Change]) {
        let Some(document) = self.documents.get_mut(&changed.uri) else { return };
        let mut text = document.file.text(&self.db).to_owned();
        for change in changes {
            let range = change.range.map_or(0..text.len(), |range| range.offsets_in(&text));
            text.replace_range(range, &normalized(&change.text));
        }
        document.version = changed.version;
        let path = document.file.path(&self.db).to_owned();
        SourceFile::overlay(&mut self.db, &path, text.into());
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
    }

    /// Reads every file that is not open from disk again.
    pub fn reload(&mut self) {
        for file in SourceFile::all_asked_for(&self.db) {
            if self.document(file).is_none() {
                file.reload(&mut self.db);
            }
        }
    }

    /// An open document, and the program that it is a part of.
    pub fn find(&self, uri: &str) -> Option<(SourceFile, Program)> {
        let file = self.documents.get(uri)?.file;
        Some((file, Program::containing(&self.db, file)?))
    }

    /// The programs whose errors are shown.
    pub fn programs(&self) -> Vec<Program> {
        let mut programs = Vec::new();
        for (file, program) in self.documents.keys().filter_map(|uri| self.find(uri)) {
            if !self.is_left_to_others(file) && !programs.contains(&program) {
                programs.push(program);
            }
        }
        programs
    }

    /// Whether another server reports on `file` and navigates in it.
    pub fn is_left_to_others(&self, file: SourceFile) -> bool {
        self.hints_only && self.language_of(file) == "rust"
    }

    /// The name of a file's language in Markdown.
    pub fn language_of(&self, file: SourceFile) -> &str {
        match file.path(&self.db).extension().and_then(|extension| extension.to_str()) {
            Some("rs") => "rust",
            other => other.unwrap_or("mlir"),
        }
    }

    /// Each open document whose errors are shown, with its version.
    pub fn versions(&self) -> impl Iterator<Item = (&str, Option<i32>)> {
        let shown = self.documents.iter().filter(|(_, document)| !self.is_left_to_others(document.file));
        shown.map(|(uri, document)| (uri.as_str(), document.version))
    }

    pub fn uri(&self, file: SourceFile) -> String {
        self.document(file).map_or_else(|| uri_of(file.path(&self.db)), str::to_owned)
    }

    pub fn location(&self, span: Span) -> Value {
        json!({"uri": self.uri(span.file), "range": Range::of(&self.db, span)})
    }

    fn document(&self, file: SourceFile) -> Option<&str> {
        self.documents.iter().find(|(_, document)| document.file == file).map(|(uri, _)| uri.as_str())
    }
}

/// The same lines and columns, in a text that reading a source file leaves as it is: each of the protocol's three line
/// endings becomes `\n`, and a byte-order mark a space.
fn normalized(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}")).unwrap_or(text)
}

//! The parts of the protocol's messages that the server reads, and its positions.
//!
//! A position counts lines and UTF-16 code units from 0. Offsets are bytes of a text whose lines end in `\n`.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use lathe_base::{Db, SourceFile, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Position {
    line: u32,
    character: u32,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Position {
    pub fn of(db: &dyn Db, file: SourceFile, offset: u32) -> Self {
        let (line, before) = file.line_up_to(db, offset);
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Self { line: line as u32, character: units as u32 }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset_in(self, text: &str) -> usize {
        let mut line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
        let start = self.line.checked_sub(1).map_or(Some(0), |before| Some(line_ends.nth(before as usize)? + 1));
        let start = start.unwrap_or(text.len());
        let (line, mut units) = (&text[start..line_ends.next().unwrap_or(text.len())], 0);
        let is_at_or_past = |&(_, character): &(usize, char)| {
            units += character.len_utf16();
            units > self.character as usize
        };
        start + line.char_indices().find(is_at_or_past).map_or(line.len(), |(offset, _)| offset)
    }
}

impl Range {
    pub fn of(db: &dyn Db, span: Span) -> Self {
        Self { start: Position::of(db, span.file, span.start), end: Position::of(db, span.file, span.end) }
    }

    pub fn offsets_in(self, text: &str) -> std::ops::Range<usize> {
        let start = self.start.offset_in(text);
        start..self.end.offset_in(text).max(start)
    }
}

/// The parameters of every message about a document. Each method uses some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<Change>,
    pub position: Option<Position>,
    pub range: Option<Range>,
    #[serde(default)]
    pub context: RequestContext,
    /// For the command that shows code: a value of `--emit`.
    pub stage: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i32>,
    #[serde(default)]
    pub language_id: String,
    #[serde(default)]
    pub text: String,
}

/// Without a range, the text replaces the whole document.
#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RequestContext {
    pub include_declaration: bool,
}

/// The path of a `file:` URI on this machine.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    path.starts_with('/').then(|| OsString::from_vec(percent_decode_str(path).collect()).into())
}

pub fn uri_of(path: &Path) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    format!("file://{}", percent_encode(path.as_os_str().as_bytes(), RESERVED))
}

/// Markdown that shows `code` as it is, whatever backticks it holds.
pub fn code_block(language: &str, code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

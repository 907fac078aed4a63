//! Source files as salsa inputs, and positions in them.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};
use unicode_width::UnicodeWidthChar;

use crate::Db;

/// The largest input file. Offsets therefore fit in 32 bits.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// One input file, which may be missing or unreadable.
#[salsa::input(debug)]
pub struct SourceFile {
    /// The path as the user would write it: the one on the command line, or one derived from it. Panics print it.
    #[returns(deref)]
    pub path: PathBuf,
    /// Whether the file is part of Lathe itself, as the runtime is, and not on disk.
    #[returns(copy)]
    pub is_builtin: bool,
    /// The bytes as they were saved.
    #[returns(ref)]
    pub contents: Result<Vec<u8>, ReadError>,
}

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// There is no such file.
    Missing,
    /// The file is larger than [`MAX_FILE_BYTES`].
    TooLarge,
    /// The first byte that is not UTF-8 is on this line.
    NotUtf8 { line: usize },
    /// The operating system's own words.
    Other(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("there is no such file"),
            Self::TooLarge => write!(f, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::NotUtf8 { line } => write!(f, "line {line} is not valid UTF-8; save the file as UTF-8"),
            Self::Other(reason) => f.write_str(reason),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Other(error.to_string()) }
    }
}

impl SourceFile {
    /// The file at `path`, read on first use. A missing file is an input too, so creating it later is an edit.
    pub fn open(db: &dyn Db, path: &Path) -> Self {
        let mut files = db.files().lock();
        *files.entry(path.to_owned()).or_insert_with(|| Self::new(db, path.to_owned(), false, read(path)))
    }

    /// Makes `text` the file at `path`, as a part of Lathe that never changes.
    pub fn builtin(db: &dyn Db, path: &Path, text: &str) -> Self {
        let create = || Self::builder(path.to_owned(), true, Ok(text.into())).durability(Durability::HIGH).new(db);
        *db.files().lock().entry(path.to_owned()).or_insert_with(create)
    }

    /// Makes `bytes` the contents of the file at `path`, whatever is on disk: an editor's buffer, or standard input.
    pub fn overlay(db: &mut dyn Db, path: &Path, bytes: Vec<u8>) -> Self {
        let known = db.files().lock().get(path).copied();
        if let Some(file) = known {
            file.update(db, Ok(bytes));
            return file;
        }
        let file = Self::new(db, path.to_owned(), false, Ok(bytes));
        db.files().lock().insert(path.to_owned(), file);
        file
    }

    /// Every file that was asked for and is not built in, missing ones included, in the order of their paths.
    pub fn all_asked_for(db: &dyn Db) -> Vec<Self> {
        let mut files: Vec<_> = db.files().lock().values().copied().filter(|file| !file.is_builtin(db)).collect();
        files.sort_unstable_by_key(|file| file.path(db));
        files
    }

    /// Reads the file from disk again, and tells whether it changed.
    pub fn reload(self, db: &mut dyn Db) -> bool {
        let contents = read(self.path(db));
        self.update(db, contents)
    }

    fn update(self, db: &mut dyn Db, contents: Result<Vec<u8>, ReadError>) -> bool {
        let changed = *self.contents(db) != contents;
        if changed {
            drop(self.set_contents(db).to(contents));
        }
        changed
    }

    /// The text that all offsets refer to: no byte-order mark, and `\n` for each `\r\n`. Empty if there is a
    /// [`read_error`](Self::read_error).
    pub fn text(self, db: &dyn Db) -> &str {
        decoded(db, self).as_deref().unwrap_or_default()
    }

    /// Why the file has no text, if it has none.
    pub fn read_error(self, db: &dyn Db) -> Option<&ReadError> {
        decoded(db, self).as_ref().err()
    }

    /// The offset at which each line starts.
    pub fn line_starts(self, db: &dyn Db) -> &[u32] {
        line_starts(db, self)
    }

    /// The index of the line that holds `offset`, from 0.
    pub fn line_index(self, db: &dyn Db, offset: u32) -> usize {
        self.line_starts(db).partition_point(|&start| start <= offset) - 1
    }

    /// The index of the line that holds `offset`, and its text up to there.
    pub fn line_up_to(self, db: &dyn Db, offset: u32) -> (usize, &str) {
        let line = self.line_index(db, offset);
        (line, self.text(db).get(self.line_starts(db)[line] as usize..offset as usize).unwrap_or_default())
    }

    /// The line and column of `offset`, as a panic under rustc prints them.
    pub fn position(self, db: &dyn Db, offset: u32) -> Position {
        let (line, before) = self.line_up_to(db, offset);
        Position { line: line as u32 + 1, column: before.chars().map(display_width).sum::<u32>() + 1 }
    }
}

fn display_width(character: char) -> u32 {
    if character == '\t' { 4 } else { character.width().unwrap_or(1) as u32 }
}

fn read(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    // A pipe or device reports no size, so the read is bounded too.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

#[salsa::tracked(returns(ref))]
fn decoded(db: &dyn Db, file: SourceFile) -> Result<String, ReadError> {
    let bytes = file.contents(db).as_ref().map_err(Clone::clone)?;
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
        ReadError::NotUtf8 { line }
    })?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Ok(if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace("\r\n", "\n") } else { text.to_owned() })
}

#[salsa::tracked(returns(deref))]
fn line_starts(db: &dyn Db, file: SourceFile) -> Vec<u32> {
    let after_newlines = memchr::memchr_iter(b'\n', file.text(db).as_bytes()).map(|offset| offset as u32 + 1);
    [0].into_iter().chain(after_newlines).collect()
}

/// The files of a database, by path. Clones share the table.
#[derive(Clone, Default)]
pub struct Files(Arc<Mutex<FxHashMap<PathBuf, SourceFile>>>);

impl Files {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<PathBuf, SourceFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A range of bytes in a file's [`text`](SourceFile::text).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: SourceFile,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The bytes `range` of `file`.
    pub fn new(file: SourceFile, range: Range<u32>) -> Self {
        Self { file, start: range.start, end: range.end }
    }

    /// The span as an index into the file's text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

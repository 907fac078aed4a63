//! Errors in the user's input, and how they are shown.

use std::ops::Range;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Error};
use codespan_reporting::term::termcolor::{Ansi, NoColor};
use codespan_reporting::term::{self, Config};

use crate::{Db, SourceFile, Span};

/// An error in the input.
///
/// `S` is how a label points at the source. A per-function query uses something relative to its function, so that it
/// survives a move, and turns it into a [`Span`] last, with [`map_spans`](Self::map_spans).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic<S = Span> {
    /// rustc's code where it has one for the same fault (`E0308`), and otherwise one of Lathe's (`L0001`).
    pub code: &'static str,
    pub message: String,
    /// The first label is the fault itself. The others give context.
    pub labels: Vec<Label<S>>,
    /// What to do about it.
    pub hint: Option<String>,
}

/// A marked stretch of source. The message may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label<S = Span> {
    pub span: S,
    pub message: String,
}

impl<S> Diagnostic<S> {
    /// An error with no labels yet.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), labels: Vec::new(), hint: None }
    }

    /// Adds a label. The first one added is the primary one.
    #[must_use]
    pub fn label(mut self, span: S, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Says what to do about the error.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// The same error with another kind of span.
    pub fn map_spans<T>(&self, mut convert: impl FnMut(&S) -> T) -> Diagnostic<T> {
        let labels =
            self.labels.iter().map(|label| Label { span: convert(&label.span), message: label.message.clone() });
        Diagnostic { code: self.code, message: self.message.clone(), labels: labels.collect(), hint: self.hint.clone() }
    }
}

impl Diagnostic {
    /// The error as the user sees it, with its source lines.
    pub fn render(&self, db: &dyn Db, color: Color) -> String {
        let labels = self.labels.iter().enumerate().map(|(index, label)| {
            let style = if index == 0 { codespan::LabelStyle::Primary } else { codespan::LabelStyle::Secondary };
            codespan::Label::new(style, label.span.file, label.span.range()).with_message(&label.message)
        });
        let report = codespan::Diagnostic::error()
            .with_code(self.code)
            .with_message(&self.message)
            .with_labels_iter(labels)
            .with_notes_iter(self.hint.iter().map(|hint| format!("hint: {hint}")));
        render(db, &report, color)
    }
}

/// Whether rendered text has ANSI colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    Plain,
    Ansi,
}

/// Renders any codespan report over the database's files.
pub fn render(db: &dyn Db, report: &codespan::Diagnostic<SourceFile>, color: Color) -> String {
    let (config, sources, mut text) = (Config::default(), Sources(db), Vec::new());
    match color {
        Color::Plain => term::emit_to_write_style(&mut NoColor::new(&mut text), &config, &sources, report),
        Color::Ansi => term::emit_to_write_style(&mut Ansi::new(&mut text), &config, &sources, report),
    }
    .expect("every offset has a line, and a vector takes any write");
    String::from_utf8_lossy(&text).into_owned()
}

struct Sources<'db>(&'db dyn Db);

impl<'a> files::Files<'a> for Sources<'_> {
    type FileId = SourceFile;
    type Name = std::path::Display<'a>;
    type Source = &'a str;

    fn name(&'a self, file: SourceFile) -> Result<Self::Name, Error> {
        Ok(file.path(self.0).display())
    }

    fn source(&'a self, file: SourceFile) -> Result<&'a str, Error> {
        Ok(file.text(self.0))
    }

    fn line_index(&'a self, file: SourceFile, offset: usize) -> Result<usize, Error> {
        Ok(file.line_index(self.0, offset as u32))
    }

    fn line_range(&'a self, file: SourceFile, line: usize) -> Result<Range<usize>, Error> {
        let start_of =
            |line| file.line_starts(self.0).get(line).map_or(file.text(self.0).len(), |&at: &u32| at as usize);
        Ok(start_of(line)..start_of(line + 1))
    }
}

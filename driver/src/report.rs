//! Prints errors, for people or for tools.

use std::io::{self, IsTerminal};

use clap::ColorChoice;
use codespan_reporting::diagnostic as codespan;
use lathe_base::{Color, Db, Diagnostic, Label, SourceFile};
use serde_json::{Value, json};

use crate::cli::Format;
use crate::console::Console;
use crate::error::Error;

/// More errors than this scroll the first one, which matters most, out of sight.
const MAX_SHOWN: usize = 100;

/// The console, and how the user wants messages on it.
pub struct Reporter<'a> {
    pub console: &'a Console,
    pub format: Format,
    pub color: ColorChoice,
}

impl Reporter<'_> {
    /// Whether text for `stream` is coloured.
    pub fn color_of(&self, stream: &impl IsTerminal) -> Color {
        let is_wanted = match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                self.console.is_terminal(stream)
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
            }
        };
        if is_wanted { Color::Ansi } else { Color::Plain }
    }

    /// Prints errors in the input, and returns the error that stands for them.
    pub fn diagnostics(&self, db: &dyn Db, diagnostics: &[Diagnostic]) -> Error {
        if self.format == Format::Json {
            diagnostics.iter().for_each(|diagnostic| self.console.err(format!("{}\n", to_json(db, diagnostic))));
            return Error::Reported;
        }
        let color = self.color_of(&io::stderr());
        for diagnostic in diagnostics.iter().take(MAX_SHOWN) {
            self.console.err(diagnostic.render(db, color));
        }
        if diagnostics.len() > MAX_SHOWN {
            let rest = diagnostics.len() - MAX_SHOWN;
            let note = codespan::Diagnostic::note()
                .with_message(format!("{rest} more errors; `--message-format json` lists all"));
            self.console.err(lathe_base::render(db, &note, color));
        }
        Error::Reported
    }

    /// Prints why a command stopped, and returns its exit code.
    pub fn error(&self, error: &Error) -> u8 {
        match error {
            Error::Reported => {}
            Error::Message(message) | Error::Usage(message) => self.line("error", message),
            Error::Internal(detail) => self.line("error", &internal_error(detail)),
        }
        error.exit_code()
    }

    /// Prints a message that has no place in the source.
    pub fn line(&self, severity: &str, message: &str) {
        let plain = format!("{severity}: {message}\n");
        self.console.err(match (self.format, self.color_of(&io::stderr())) {
            (Format::Json, _) => {
                let object = json!({"severity": severity, "code": null, "message": message, "labels": [], "hint": null, "rendered": plain});
                format!("{object}\n")
            }
            (Format::Text, Color::Ansi) if severity == "error" => format!("\x1b[1;91merror\x1b[0m: {message}\n"),
            (Format::Text, _) => plain,
        });
    }
}

/// The message for a fault in the compiler.
pub fn internal_error(detail: &str) -> String {
    format!(
        "internal error {}\nThis is a fault in Lathe, not in your program. Please report it with the input; `-O0` may avoid it.",
        detail.trim_end()
    )
}

fn to_json(db: &dyn Db, diagnostic: &Diagnostic) -> Value {
    let labels = diagnostic.labels.iter().enumerate().map(|(index, Label { span, message })| {
        let ((line, column), (end_line, end_column)) =
            (point(db, span.file, span.start), point(db, span.file, span.end));
        json!({
            "primary": index == 0,
            "file": span.file.path(db).to_string_lossy(),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "message": message,
        })
    });
    json!({
        "severity": "error",
        "code": diagnostic.code,
        "message": diagnostic.message,
        "labels": labels.collect::<Vec<_>>(),
        "hint": diagnostic.hint,
        "rendered": diagnostic.render(db, Color::Plain),
    })
}

/// A line and a column in characters, both from 1, as the rendered text has them.
fn point(db: &dyn Db, file: SourceFile, offset: u32) -> (usize, usize) {
    let (line, before) = file.line_up_to(db, offset);
    (line + 1, before.chars().count() + 1)
}

//! The Make rule that lists a build's inputs, in the dialect that Ninja reads too.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// `target: inputs`, and an empty rule for each input, so that deleting one does not stop Make.
pub fn rule(target: &Path, inputs: &[PathBuf]) -> Result<Vec<u8>> {
    let mut text = escape(target, Side::Target)?;
    text.push(b':');
    for input in inputs {
        text.push(b' ');
        text.extend(escape(input, Side::Prerequisite)?);
    }
    text.extend(b"\n\n");
    for input in inputs {
        text.extend(escape(input, Side::Target)?);
        text.extend(b":\n");
    }
    Ok(text)
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Target,
    Prerequisite,
}

fn escape(path: &Path, side: Side) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            // Make has no way to quote these, and would read what follows as a recipe, a variable or another rule.
            b'\n' | b'\r' | b'\t' | b';' | b'=' | b'\\' | b'|' => {
                let character = char::from(byte).escape_default();
                return Err(Error::Message(format!(
                    "a Make rule cannot name {path:?}, because of the `{character}` in it"
                )));
            }
            b'$' => text.push(b'$'),
            b' ' | b'#' | b':' => text.push(b'\\'),
            b'%' if side == Side::Target => text.push(b'\\'),
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}

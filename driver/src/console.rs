//! Where a command's words go: the process's own streams, or buffers for a test.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Context, Result};

/// All that a command printed, and how it ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Captured {
    /// The exit code, or 128 plus the signal that ended a program under `run`.
    pub code: u8,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub enum Console {
    Process,
    Captured(Mutex<Captured>),
}

impl Console {
    /// Writes to standard output. A reader that has gone away, as `head` does, is no error.
    pub fn out(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        if let Some(mut captured) = self.captured() {
            captured.stdout.extend(bytes.as_ref());
            return Ok(());
        }
        let mut stdout = io::stdout().lock();
        match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.cannot("write to standard output"),
        }
    }

    /// Writes to standard error. If that fails, there is nowhere to say so.
    pub fn err(&self, bytes: impl AsRef<[u8]>) {
        let _ = match self.captured() {
            Some(mut captured) => captured.stderr.write_all(bytes.as_ref()),
            None => io::stderr().write_all(bytes.as_ref()),
        };
    }

    /// Whether `stream` is where this console writes, and a person is watching it.
    pub fn is_terminal(&self, stream: &impl IsTerminal) -> bool {
        matches!(self, Self::Process) && stream.is_terminal()
    }

    /// Drops `value`, unless the process ends with the command: the system frees memory much faster.
    pub fn keep_until_exit<T>(&self, value: T) {
        if matches!(self, Self::Process) {
            std::mem::forget(value);
        }
    }

    pub fn captured(&self) -> Option<MutexGuard<'_, Captured>> {
        match self {
            Self::Process => None,
            Self::Captured(captured) => Some(captured.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

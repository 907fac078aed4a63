//! The ways in which a command fails.

use std::fmt::Display;

/// Why a command stops.
pub enum Error {
    /// The input has errors, which have been printed.
    Reported,
    /// Something is wrong with the input or the machine. One line says what.
    Message(String),
    /// The command line asks for something that cannot be.
    Usage(String),
    /// A fault in Lathe.
    Internal(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// `EX_SOFTWARE`, which no program under `run` is mistaken for.
pub const INTERNAL_ERROR: u8 = 70;

impl Error {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Reported | Self::Message(_) => 1,
            Self::Usage(_) => 2,
            Self::Internal(_) => INTERNAL_ERROR,
        }
    }
}

/// Adds what was being tried to an error of the operating system.
pub trait Context<T> {
    /// `cannot {action}: {error}`.
    fn cannot(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|error| Error::Message(format!("cannot {action}: {error}")))
    }
}

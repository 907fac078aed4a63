//! Lathe's front end for a subset of Rust, and the runtime that is written in it.
//!
//! ```text
//! file ─► items ─► tokens ─► syntax tree ─► typed body ─► checks
//!         (split)  (per item, from here on)      └──────► IR
//! ```
//!
//! Nothing after the tokens holds a position in a file, so an item that only moves is not looked at again.

mod attributes;
mod body;
mod builtin;
mod check;
mod editor;
mod eval;
mod fingerprint;
mod front_end;
mod imports;
mod infer;
mod items;
mod layout;
mod library;
mod limits;
mod lower;
mod mentions;
mod names;
mod parents;
mod queries;
mod symbols;
mod syntax;
mod types;
mod unresolved;

pub use front_end::Rust;

use lathe_base::{Db, SourceFile};

/// The first file of the runtime: the program that defines every `lathe.rt.` symbol.
pub fn runtime(db: &dyn Db) -> SourceFile {
    macro_rules! file {
        ($name:literal) => {
            SourceFile::builtin(db, concat!("<runtime>/", $name).as_ref(), include_str!(concat!("../runtime/", $name)))
        };
    }
    // `mod` looks for a file by its path, and must find these in the database and not on disk.
    file!("libc.rs");
    file!("process.rs");
    file!("heap.rs");
    file!("format.rs");
    file!("floats.rs");
    file!("runtime.rs")
}

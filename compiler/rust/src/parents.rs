//! Finds the file that declares another as its module.

use std::path::{Path, PathBuf};

use lathe_base::{Db, SourceFile};

use crate::items::Scope;
use crate::syntax::split::ItemKind;

/// The file with the `mod name;` that `file` is for. Only the places where rustc would allow it are searched: a root or
/// `mod.rs` in the same folder, and the file named like that folder. A file with `main` is a root.
pub fn including_file(db: &dyn Db, file: SourceFile) -> Option<SourceFile> {
    let has = |file, kind, name: &str| {
        Scope::root(db, file).file_items(db).iter().any(|item| item.kind(db) == kind && item.name(db) == name)
    };
    if has(file, ItemKind::Function, "main") {
        return None;
    }
    let path = file.path(db);
    let module = if path.ends_with("mod.rs") { path.parent()? } else { &path.with_extension("") };
    let (name, folder) = (module.file_name()?.to_str()?, module.parent()?);
    let mut candidates = rust_files(folder);
    candidates.push(folder.with_extension("rs"));
    let declaration = format!("mod {name};");
    let mut opened = candidates.iter().filter(|&other| other != path).map(|other| SourceFile::open(db, other));
    opened.find(|&other| other.text(db).contains(&declaration) && has(other, ItemKind::FileModule, name))
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it == "rs") && path.is_file()).collect();
    files.sort();
    files
}

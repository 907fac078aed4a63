//! The errors for paths that mean nothing, with what may have been meant.

use lathe_base::Db;

use crate::items::Scope;
use crate::library::{self, Library};
use crate::limits;
use crate::names::{Definition, Segment, is_within, members};
use crate::syntax::{Error, MACROS, unsupported};

/// Why a path means nothing, with the index of the name at fault.
pub enum Unresolved<'db> {
    Missing { index: usize, inside: Option<Definition<'db>> },
    Private(usize),
    Ambiguous(usize),
}

impl<'db> Unresolved<'db> {
    /// The error for a path in `scope`. `variables` are further names that may have been meant.
    pub fn error(
        &self,
        db: &'db dyn Db,
        scope: Scope<'db>,
        path: &[Segment],
        code: &'static str,
        variables: &[&str],
    ) -> Error {
        let (Self::Missing { index, .. } | Self::Private(index) | Self::Ambiguous(index)) = *self;
        let Segment { name, span } = &path[index];
        let written = |path: &[Segment]| path.iter().map(|segment| &*segment.name).collect::<Vec<_>>().join("::");
        let names_in = |scope| members(db, scope).named.keys().map(String::as_str);
        let (place, known): (_, Vec<&str>) = match self {
            Self::Private(_) => {
                return Error::error("E0603", format!("`{name}` is private")).label(*span, "").hint("declare it `pub`");
            }
            Self::Ambiguous(_) => {
                let error = Error::error("E0659", format!("`{name}` is ambiguous"));
                return error.label(*span, "two glob imports bring this name").hint("import it by name");
            }
            Self::Missing { inside: Some(Definition::Library(module)), .. } => {
                let inside = if let Library::Module(module) = module { module } else { "" };
                let error = Error::error("L0002", format!("`{}` is not in Lathe's subset of Rust", written(path)));
                return error.label(path[0].span.to(*span), "").hint(library::instead_of(inside, name));
            }
            Self::Missing { inside: None, .. } => {
                if let Some((construct, instead)) = library::missing_from_prelude(name) {
                    return unsupported(*span, construct, instead);
                }
                let scopes = scope.ancestors(db).take_while(|&outer| is_within(db, outer, scope.module(db)));
                let types = ["usize", "isize", "bool", "f32", "f64", "i32", "i64", "u32", "u64", "Vec"];
                let types = types.into_iter().filter(|_| code != "E0425" || path.len() > 1);
                (
                    "this scope".to_owned(),
                    variables
                        .iter()
                        .copied()
                        .chain(types)
                        .chain(scopes.flat_map(names_in))
                        .take(limits::SUGGESTIONS)
                        .collect(),
                )
            }
            Self::Missing { inside: Some(Definition::Module(module)), .. } => {
                (format!("`{}`", written(&path[..index])), names_in(*module).take(limits::SUGGESTIONS).collect())
            }
            Self::Missing { .. } => (format!("`{}`", written(&path[..index])), Vec::new()),
        };
        let error = Error::error(code, format!("cannot find `{name}` in {place}")).label(*span, "not found");
        let import = ["cmp", "mem", "hint", "f64::consts"]
            .into_iter()
            .find(|module| library::member(module, name, 64).is_some());
        match (import.filter(|_| index == 0), closest(name, known)) {
            _ if MACROS.contains(&name.as_str()) && name != "symbol" => {
                error.hint(format!("it is a macro: write `{name}!`"))
            }
            (Some(module), _) => error.hint(format!("import it: `use std::{module}::{name};`")),
            (_, Some(similar)) => error.hint(format!("did you mean `{similar}`?")),
            _ => error,
        }
    }
}

/// The name that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (limit, lower) = ((name.len().max(3) / 3).min(4), name.to_lowercase());
    let near = known
        .into_iter()
        .take(limits::SUGGESTIONS)
        .filter(|known| *known != name && known.len().abs_diff(name.len()) <= limit && known.len() < 100);
    let scored = near.map(|known| (strsim::osa_distance(&lower, &known.to_lowercase()), known));
    scored.filter(|&(distance, _)| distance <= limit && distance < name.len()).min().map(|(_, known)| known)
}

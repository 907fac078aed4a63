//! The errors that concern a scope as a whole: imports that find nothing, and names that are defined twice.

use lathe_base::{Db, Diagnostic};

use crate::items::{Item, Scope};
use crate::names::{self, Definition, Import, Member, Namespace, Resolver};
use crate::syntax::split::{ItemKind, Visibility};
use crate::syntax::{Error, Span};
use crate::unresolved::Unresolved;

const NAMESPACES: [Namespace; 2] = [Namespace::Types, Namespace::Values];

/// The errors in a `use` item.
pub fn check<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Error> {
    names::imports(db, item).iter().filter_map(|import| check_import(db, item, import)).collect()
}

fn check_import<'db>(db: &'db dyn Db, item: Item<'db>, Import { path, name }: &Import) -> Option<Error> {
    let (scope, span) = (item.scope(db), path.last()?.span);
    let found = NAMESPACES.map(|namespace| Resolver::uncached(db).whole_path(scope, path, namespace));
    match (found, name) {
        ([Ok(Definition::Module(_) | Definition::Library(_) | Definition::Broken), _], None) => None,
        ([Ok(_), _] | [_, Ok(_)], None) => {
            Some(Error::error("E0432", "only a module can stand before `::*`").label(span, ""))
        }
        ([Ok(Definition::Item(target)), _] | [_, Ok(Definition::Item(target))], _)
            if item.visibility(db) == Visibility::Public && target.visibility(db) != Visibility::Public =>
        {
            let error = Error::error("E0364", format!("`{}` cannot be re-exported as `pub`", target.name(db)));
            Some(error.label(span, "").hint("declare it `pub`"))
        }
        ([Ok(_), _] | [_, Ok(_)], _) => None,
        ([Err(Unresolved::Missing { .. }), Err(unresolved)] | [Err(unresolved), _], _) => {
            Some(unresolved.error(db, scope, path, "E0432", &[]))
        }
    }
}

/// Each later definition of a name in one scope, with the first.
#[salsa::tracked(returns(deref))]
fn duplicates<'db>(db: &'db dyn Db, scope: Scope<'db>) -> Vec<(Member<'db>, Member<'db>)> {
    let mut duplicates = Vec::new();
    for members in names::members(db, scope).named.values().filter(|members| members.len() > 1) {
        for namespace in NAMESPACES {
            let binding = |member: Member<'db>| Resolver::uncached(db).binding(member, namespace);
            let mut defining = members
                .iter()
                .filter(|&&member| binding(member).is_some_and(|found| found.definition != Definition::Broken));
            let first = defining.next();
            duplicates.extend(defining.zip(std::iter::from_fn(|| first)).map(|(&later, &first)| (later, first)));
        }
    }
    duplicates
}

pub fn check_duplicates<'db>(db: &'db dyn Db, scope: Scope<'db>) -> impl Iterator<Item = Diagnostic> {
    let locate = move |Member { item, import }: Member<'db>| {
        let import = import
            .filter(|_| item.kind(db) == ItemKind::Use)
            .and_then(|index| names::imports(db, item)[index].name.as_ref());
        let (name, span): (_, Span) =
            import.map_or_else(|| (item.name(db), item.name_span(db)), |name| (&name.name, name.span));
        (name, item.locate(db, span))
    };
    duplicates(db, scope).iter().map(move |&(later, first)| {
        let ((name, later), (_, first)) = (locate(later), locate(first));
        let error = Diagnostic::error("E0428", format!("`{name}` is defined more than once"));
        error.label(later, "defined again here").label(first, "first defined here").hint("rename or remove one")
    })
}

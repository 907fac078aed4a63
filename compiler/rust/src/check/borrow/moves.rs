//! Uses of what was moved or never set, and second assignments to what is not `mut`.

use super::graph::{Action, Graph, Marks, Path, Point, PointId, Verb};
use crate::body::{Body, Local};
use crate::syntax::Error;

pub fn check(body: &Body, graph: &Graph) -> Vec<Error> {
    let (mut errors, mut marks) = (Vec::new(), Marks::new(graph.points.len()));
    let is_assigned = |var: usize| {
        let verb = |&id: &PointId| graph.points[id].action_on(var).map(|action| action.verb);
        graph.variables[var].mentions.iter().any(|id| verb(id) == Some(Verb::Assign))
    };
    for (id, point) in graph.points.iter().enumerate() {
        let Some(Action { path, verb }) = &point.action else { continue };
        let Some(local) = path.local(body).map(|local| &body[local]) else { continue };
        match verb {
            Verb::Move | Verb::Declare => {
                let used = first_use(graph, &mut marks, id, path);
                errors.extend(used.map(|used| missing_value(body, local, point, &graph.points[used], used <= id)));
            }
            Verb::Bind | Verb::Assign if !local.is_mutable && path.steps.is_empty() && is_assigned(path.var) => {
                marks.explore(graph, id, path.var, |_, later| {
                    let is_set = later.replaces(path.var);
                    if is_set && later.action_on(path.var).is_some_and(|action| action.verb == Verb::Assign) {
                        let error = Error::error(
                            "E0384",
                            format!("cannot assign twice to `{}`, which is not declared `mut`", local.name),
                        );
                        errors.push(
                            error
                                .label(later.span, "")
                                .label(local.span, "declared here")
                                .hint(format!("write `mut {}`", local.name)),
                        );
                    }
                    !is_set && !graph.ends_at(path.var, later)
                });
            }
            _ => {}
        }
    }
    errors
}

/// The first point in the source that may need `empty` after it loses its value at `start`.
fn first_use(graph: &Graph, marks: &mut Marks, start: PointId, empty: &Path) -> Option<PointId> {
    let mut first: Option<PointId> = None;
    marks.explore(graph, start, empty.var, |id, point| {
        let Some(Action { path, verb }) = point.action_on(empty.var).filter(|action| action.path.overlaps(empty))
        else {
            return !graph.ends_at(empty.var, point);
        };
        let is_refilled = matches!(verb, Verb::Declare | Verb::Bind | Verb::Assign) && path.leads_to(empty);
        if !is_refilled && first.is_none_or(|first| id < first) {
            first = Some(id);
        }
        false
    });
    first
}

fn missing_value(body: &Body, local: &Local, lost: &Point, used: &Point, is_in_next_trip: bool) -> Error {
    let Some(Action { path, verb: Verb::Move }) = &lost.action else {
        let error = Error::error("E0381", format!("`{}` may have no value here", local.name)).label(used.span, "");
        return error.label(lost.span, "declared without one").hint("set it on every way that leads here");
    };
    let error = Error::error("E0382", format!("{} is used after it was moved", path.describe(body)));
    let hint = if local.ty.needs_drop() {
        "borrow it with `&` instead of moving it, or move a `.clone()`"
    } else {
        "borrow through it instead, with `&mut *`"
    };
    let moved = if is_in_next_trip { "moved here, in an earlier trip of the loop or closure" } else { "moved here" };
    if used.span == lost.span {
        error.label(lost.span, moved)
    } else {
        error.label(used.span, "used here").label(lost.span, moved)
    }
    .hint(hint)
}

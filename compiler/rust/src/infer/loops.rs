//! Loops, and the jumps that leave them, labelled blocks, closures and functions.

use smol_str::SmolStr;

use super::coerce::Merge;
use super::{Expect, Inference};
use crate::body::{ExprId, ExprKind, Label};
use crate::syntax::{Error, Kind, Node, Span, T, syntax_error};
use crate::types::Ty;

/// Something that `break` can leave, or a closure, which only `return` can.
pub struct Breakable {
    kind: Kind,
    name: Option<SmolStr>,
    label: Label,
    values: Merge,
    is_left: bool,
}

impl Inference<'_> {
    /// Runs `infer` inside a loop, labelled block or closure. Gives its result, and the values that leave by `break`.
    pub(super) fn breakable<R>(
        &mut self,
        node: Node<'_>,
        expect: Expect<'_>,
        infer: impl FnOnce(&mut Self, Label) -> R,
    ) -> (R, Merge, bool) {
        let label = Label(self.label_count);
        self.label_count += 1;
        let name: Option<SmolStr> =
            node.find(Kind::LABEL).and_then(|label| label.child(0)).map(|name| name.text().into());
        if matches!(name.as_deref(), Some("'static" | "'_")) {
            self.errors.push(syntax_error(Span::token(node.span().first), "this cannot be the name of a label"));
        }
        let values = self.merge_to(expect);
        self.breakables.push(Breakable { kind: node.kind(), name, label, values, is_left: false });
        let result = infer(self, label);
        let Breakable { values, is_left, .. } = self.breakables.pop().expect("it was pushed above");
        (result, values, is_left)
    }

    pub(super) fn loop_or_while(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        if let Some(binding) = node.find(Kind::LET_EXPR) {
            return self.expr(Some(binding), Expect::Nothing);
        }
        let (is_while, diverges) = (node.kind() == Kind::WHILE_EXPR, self.diverges);
        let (kind, values, is_left) = self.breakable(node, expect, |this, label| {
            let condition = is_while.then(|| {
                // Marks that a `break` here must name its loop.
                this.set_innermost_kind(Kind::WHILE_KW);
                this.condition(node.child(0))
            });
            this.set_innermost_kind(node.kind());
            ExprKind::Loop { label, condition, body: this.coerced(node.child(is_while.into()), &Ty::unit()) }
        });
        self.diverges = diverges || !is_while && !is_left;
        self.add(kind, if is_while { Ty::unit() } else { values.ty() }, node.span())
    }

    fn set_innermost_kind(&mut self, kind: Kind) {
        if let Some(innermost) = self.breakables.last_mut() {
            innermost.kind = kind;
        }
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) -> ExprId {
        self.scoped(|this| {
            let (iterator, item) = this.iterable(node.after(T![in]));
            let (declared, diverges) = (this.declared.len(), this.diverges);
            let pattern = this.irrefutable(node.child(0), &item, node.span());
            let (kind, ..) = this.breakable(node, Expect::Nothing, |this, label| ExprKind::For {
                label,
                pattern,
                iterator,
                body: this.coerced(node.child(2), &Ty::unit()),
            });
            this.undeclare(declared);
            this.diverges = diverges;
            this.add(kind, Ty::unit(), node.span())
        })
    }

    /// The index of what a `break` or `continue` refers to.
    fn jump_target(&self, node: Node<'_>) -> Result<usize, Error> {
        let (name, keyword) = (node.find(Kind::LIFETIME), node.operator().unwrap_or(node).text());
        let error = |code, message: String| Err(Error::error(code, message).label(name.unwrap_or(node).span(), ""));
        for (index, target) in self.breakables.iter().enumerate().rev() {
            return match (target.kind, name) {
                (Kind::CLOSURE_EXPR, _) => error("E0267", format!("`{keyword}` cannot leave a closure")),
                (_, Some(name)) if target.name.as_deref() != Some(name.text()) => continue,
                (Kind::BLOCK_EXPR, Some(_)) if keyword == "continue" => {
                    error("E0696", "a block cannot be continued".to_owned())
                }
                (Kind::BLOCK_EXPR, None) => error("E0695", format!("`{keyword}` in a labelled block needs a label")),
                (Kind::WHILE_KW, None) => {
                    error("E0590", format!("`{keyword}` in the condition of a `while` needs a label"))
                }
                _ => Ok(index),
            };
        }
        match name {
            Some(name) => error("E0426", format!("there is no label `{}` around this", name.text())),
            None => error("E0268", format!("`{keyword}` outside a loop")),
        }
    }

    pub(super) fn break_or_continue(&mut self, node: Node<'_>) -> ExprId {
        let value = node.children().find(|child| child.kind() != Kind::LIFETIME);
        let kind = match self.jump_target(node) {
            Ok(index) if node.kind() == Kind::CONTINUE_EXPR => ExprKind::Continue(self.breakables[index].label),
            Ok(index) if matches!(self.breakables[index].kind, Kind::LOOP_EXPR | Kind::BLOCK_EXPR) => {
                self.leave(index, value, node)
            }
            Ok(index) if value.is_none() => ExprKind::Break(self.breakables[index].label, None),
            found => {
                let with_value = Error::error("E0571", "only `loop` and labelled blocks can be left with a value");
                self.errors.push(found.err().unwrap_or(with_value.label(node.span(), "")));
                ExprKind::Error
            }
        };
        self.add(kind, Ty::Never, node.span())
    }

    fn leave(&mut self, index: usize, value: Option<Node<'_>>, node: Node<'_>) -> ExprKind {
        let expected = self.breakables[index].values.expected();
        let value = value.map(|value| self.expr(Some(value), expected.as_ref().map_or(Expect::Nothing, Expect::Type)));
        let mut values = std::mem::take(&mut self.breakables[index].values);
        if let Some(value) = value {
            self.merge(&mut values, value);
        } else if let Some(expected) = self.merge_unit(&mut values, node.span()) {
            self.mismatch(node.span(), &expected, &Ty::unit());
        }
        let target = &mut self.breakables[index];
        (target.values, target.is_left) = (values, true);
        ExprKind::Break(target.label, value)
    }

    pub(super) fn return_value(&mut self, node: Node<'_>) -> ExprId {
        let closure = self.breakables.iter().rposition(|target| target.kind == Kind::CLOSURE_EXPR);
        let kind = match (closure, self.result.clone()) {
            (Some(index), _) => self.leave(index, node.child(0), node),
            (None, Some(result)) => {
                if node.child(0).is_none() {
                    self.demand(node.span(), &result, &Ty::unit());
                }
                ExprKind::Return(node.child(0).map(|value| self.coerced(Some(value), &result)))
            }
            (None, None) => {
                return self.fail(Error::error("E0572", "`return` outside a function").label(node.span(), ""));
            }
        };
        self.add(kind, Ty::Never, node.span())
    }
}

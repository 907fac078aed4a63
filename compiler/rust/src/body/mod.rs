//! The typed tree of a function or constant: what inference produces, and all that later stages read.
//!
//! Nothing is implicit in it. Every dereference, borrow, coercion and temporary is a node. It holds no position but
//! token indices, and no database id.

mod operators;
mod pattern;

pub use operators::{BinaryOp, Comparison, UnaryOp};
pub use pattern::{Pattern, PatternKind};

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::attributes::Inline;
use crate::builtin::Builtin;
use crate::eval::Value;
use crate::syntax::Span;
use crate::syntax::template::Style;
use crate::types::{Lifetime, Mutability, Ty};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    pub exprs: Vec<Expr>,
    pub locals: Vec<Local>,
    pub parameters: Vec<Pattern>,
    pub root: ExprId,
    /// The lifetimes in the types that are written for patterns, by the pattern's span, if one of them is `'static`.
    pub lifetimes: FxHashMap<Span, Vec<Lifetime>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub u32);

/// A loop or block that `break` or `continue` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// A variable, or a temporary, which has no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    pub name: SmolStr,
    pub ty: Ty,
    pub is_mutable: bool,
    pub span: Span,
}

/// What a caller needs to know of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: SmolStr,
    pub symbol: String,
    pub parameters: Vec<Parameter>,
    /// Each reference in it is `'static`.
    pub result: Ty,
    pub is_const: bool,
    pub inline: Option<Inline>,
    /// False after an error that leaves even the number of parameters in doubt.
    pub is_known: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: SmolStr,
    pub ty: Ty,
    /// One for each reference in its type.
    pub lifetimes: Vec<Lifetime>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
}

/// The first seven kinds are places. A place that stands where a value is wanted is copied or moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Local(LocalId),
    /// Stores a value in a nameless local, and is that local.
    Temporary(LocalId, ExprId),
    Deref(ExprId),
    Field(ExprId, usize),
    /// The slice of all elements of an array or vector, or of the bytes of a string.
    Contents(ExprId),
    /// An element of an array or slice. `site` is the token that a panic names.
    Index {
        base: ExprId,
        index: ExprId,
        site: u32,
    },
    Subslice {
        base: ExprId,
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
        site: u32,
    },

    /// Stands for an expression about which an error was reported.
    Error,
    Constant(Value),
    /// A two-phase borrow is only reserved until the call that it is an argument of.
    Borrow {
        mutability: Mutability,
        place: ExprId,
        is_two_phase: bool,
    },
    Tuple(Vec<ExprId>),
    /// `[a, b]` or `vec![a, b]`.
    List(Vec<ExprId>),
    /// `[value; N]`, or `vec![value; count]`.
    Repeat {
        value: ExprId,
        count: Option<ExprId>,
    },
    /// The operands of operators and built-in functions may be shared references to the scalars that they work on.
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// Operands that are not scalars are borrowed.
    Compare(Comparison, ExprId, ExprId),
    Cast(ExprId),
    Assign {
        op: Option<BinaryOp>,
        place: ExprId,
        value: ExprId,
    },
    Call(Arc<Signature>, Vec<ExprId>),
    Builtin {
        function: Builtin,
        arguments: Vec<ExprId>,
        site: u32,
    },
    /// The argument of an iterator's method. A `move` closure works on `copies` of the variables that it names.
    Closure {
        parameters: Vec<Pattern>,
        body: ExprId,
        copies: Vec<(LocalId, ExprId)>,
    },

    Block(Block),
    /// Also `&&` and `||`.
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// The scrutinee is a place.
    Match {
        scrutinee: ExprId,
        arms: Vec<Arm>,
    },
    /// `while` if it has a condition.
    Loop {
        label: Label,
        condition: Option<ExprId>,
        body: ExprId,
    },
    For {
        label: Label,
        pattern: Pattern,
        iterator: ExprId,
        body: ExprId,
    },
    Break(Label, Option<ExprId>),
    Continue(Label),
    Return(Option<ExprId>),

    Print(Stream, Format),
    /// Panics with the message, unless there is a condition and it holds.
    Panic {
        unless: Option<ExprId>,
        message: Format,
    },
    /// The address of a linker symbol, in the runtime.
    Symbol(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub label: Option<Label>,
    pub statements: Vec<Statement>,
    pub tail: Option<ExprId>,
    /// The variables and temporaries that end with the block.
    pub locals: Vec<LocalId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Unless the pattern is a plain variable, the initialiser is a place. `temporaries` end with the statement.
    Let {
        pattern: Pattern,
        initialiser: Option<ExprId>,
        temporaries: Vec<LocalId>,
    },
    Expr(ExprId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arm {
    /// No `|` inside it has alternatives that bind: those are arms of their own.
    pub pattern: Pattern,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
}

/// A format string with its arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// Shared references, evaluated in order before anything is written.
    pub arguments: Vec<ExprId>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    Value { argument: usize, style: Style, width: Option<Count>, precision: Option<Count> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Fixed(u16),
    Argument(usize),
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> =
            self.parameters.iter().map(|Parameter { name, ty, .. }| format!("{name}: {ty}")).collect();
        write!(f, "{}fn {}({})", if self.is_const { "const " } else { "" }, self.name, parameters.join(", "))?;
        if self.result.is_unit() { Ok(()) } else { write!(f, " -> {}", self.result) }
    }
}

impl Format {
    pub fn push_text(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Text(text.to_owned())),
        }
    }
}

impl Index<ExprId> for Body {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

impl Body {
    /// Calls `visit` on an expression and on all inside it, outermost first.
    pub fn walk<'a>(&'a self, id: ExprId, visit: &mut impl FnMut(&'a Expr)) {
        visit(&self[id]);
        self[id].kind.for_each_child(|child| self.walk(child, visit));
    }

    /// Where the value of an expression is written: the end of a block, rather than all of it.
    pub fn value_span(&self, id: ExprId) -> Span {
        match &self[id].kind {
            ExprKind::Block(block) => block.tail.map_or(self[id].span, |tail| self.value_span(tail)),
            _ => self[id].span,
        }
    }

    /// The place that `*&mut place` and the like stand for.
    pub fn without_reborrows(&self, id: ExprId) -> ExprId {
        if let ExprKind::Deref(reference) = self[id].kind
            && let ExprKind::Borrow { place, .. } = self[self.without_braces(reference)].kind
        {
            return self.without_reborrows(place);
        }
        id
    }

    /// What is inside blocks that hold nothing else.
    pub fn without_braces(&self, id: ExprId) -> ExprId {
        match &self[id].kind {
            ExprKind::Block(Block { label: None, statements, tail: Some(tail), locals })
                if statements.is_empty() && locals.is_empty() =>
            {
                self.without_braces(*tail)
            }
            _ => id,
        }
    }

    /// The local that a place is a part of, if it is not behind a reference or in a vector's buffer.
    pub fn owner(&self, place: ExprId) -> Option<LocalId> {
        match self[self.without_reborrows(place)].kind {
            ExprKind::Local(local) | ExprKind::Temporary(local, _) => Some(local),
            ExprKind::Contents(base) if matches!(self[base].ty, Ty::Vec(_)) => None,
            ExprKind::Field(base, _)
            | ExprKind::Contents(base)
            | ExprKind::Index { base, .. }
            | ExprKind::Subslice { base, .. } => self.owner(base),
            _ => None,
        }
    }

    /// The value of an integer or `bool` constant.
    pub fn integer(&self, id: ExprId) -> Option<i128> {
        match &self[id].kind {
            ExprKind::Constant(Value::Scalar(bits)) => Some(self[id].ty.as_int()?.wrap((*bits).into())),
            _ => None,
        }
    }

    /// The values that a [`PatternKind::Range`] accepts, both ends included.
    pub fn bounds(&self, pattern: &Pattern) -> Option<(i128, i128)> {
        let PatternKind::Range { start, end, is_inclusive } = pattern.kind else { return None };
        let int = pattern.ty.as_int()?;
        let end = end.map_or(Some(int.max()), |end| Some(self.integer(end)? - i128::from(!is_inclusive)))?;
        Some((start.map_or(Some(int.min()), |start| self.integer(start))?, end))
    }
}

impl ExprKind {
    pub fn is_place(&self) -> bool {
        use ExprKind::*;
        matches!(self, Local(_) | Temporary(..) | Deref(_) | Field(..) | Contents(_) | Index { .. } | Subslice { .. })
    }

    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local(_))
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }

    /// Visits the expressions directly inside this one, in the order in which they are written.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        let children = match *self {
            Local(_) | Error | Constant(_) | Continue(_) | Symbol(_) => return,
            Temporary(_, a) | Deref(a) | Field(a, _) | Contents(a) | Unary(_, a) | Cast(a) => return visit(a),
            Borrow { place: a, .. } => return visit(a),
            Closure { body, ref copies, .. } => {
                return copies.iter().map(|&(_, value)| value).chain([body]).for_each(visit);
            }
            Break(_, a) | Return(a) => [a, None, None],
            Index { base: a, index: b, .. } | Binary(_, a, b) | Compare(_, a, b) => [Some(a), Some(b), None],
            Assign { place: a, value: b, .. } | For { iterator: a, body: b, .. } => [Some(a), Some(b), None],
            Subslice { base, start, end, .. } => [Some(base), start, end],
            Repeat { value, count } => [Some(value), count, None],
            If { condition, then, otherwise } => [Some(condition), Some(then), otherwise],
            Loop { condition, body, .. } => [condition, Some(body), None],
            Tuple(ref all) | List(ref all) | Call(_, ref all) | Builtin { arguments: ref all, .. } => {
                return all.iter().copied().for_each(visit);
            }
            Print(_, ref format) => return format.arguments.iter().copied().for_each(visit),
            Panic { unless, ref message } => return unless.iter().chain(&message.arguments).copied().for_each(visit),
            Block(ref block) => {
                let statements = block.statements.iter().filter_map(|statement| match *statement {
                    Statement::Let { initialiser, .. } => initialiser,
                    Statement::Expr(expr) => Some(expr),
                });
                return statements.chain(block.tail).for_each(visit);
            }
            Match { scrutinee, ref arms } => {
                visit(scrutinee);
                return arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])).for_each(visit);
            }
        };
        children.into_iter().flatten().for_each(visit);
    }
}

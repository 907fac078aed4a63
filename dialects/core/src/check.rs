//! The `check` dialect: guards, which panic unless a condition holds.
//!
//! A guard is an ordinary op, not a branch, so a checked loop keeps its one exit. It writes no memory. Its `site` is the
//! `file:line:column` that the panic reports.

use lathe_ir::kit::*;
use lathe_ir::{Op, keywords, op};

use crate::interfaces::{CheckKind, Condition, Guard};
use crate::{BinaryOp, Predicate, Sign};

/// The dialect.
pub static DIALECT: Dialect = Dialect {
    name: "check",
    doc: "Guards: ops that panic unless a condition holds. A guard's `site` is the place that the panic reports.",
    ops: &[
        Bounds::DEFINITION,
        Slice::DEFINITION,
        Overflow::DEFINITION,
        Division::DEFINITION,
        Assert::DEFINITION,
        Site::DEFINITION,
    ],
    types: &[],
};

keywords! {
    /// The arithmetic that a `check.overflow` guards.
    pub enum Arithmetic { Add = "add", Sub = "sub", Mul = "mul" }
}

keywords! {
    /// The operation that a `check.division` guards.
    pub enum DivisionKind { Div = "div", Rem = "rem" }
}

op! {
    /// Panics unless `index < len`, compared as unsigned.
    pub struct Bounds = "check.bounds" {
        operands: { index: Integer, len: Integer },
        attributes: { site: Text },
        traits: [SameType(&["index", "len"])],
        interfaces: [Guard],
        syntax: "$index `<` $len `:` type($index) `at` $site",
    }
}

op! {
    /// Panics unless `start <= end <= len`, compared as unsigned.
    pub struct Slice = "check.slice" {
        operands: { start: Integer, end: Integer, len: Integer },
        attributes: { site: Text },
        traits: [SameType(&["start", "end", "len"])],
        interfaces: [Guard],
        syntax: "$start `to` $end `of` $len `:` type($start) `at` $site",
    }
}

op! {
    /// Panics if the exact sum, difference or product does not fit the type. It does not compute the result.
    pub struct Overflow = "check.overflow" {
        operands: { lhs: Integer, rhs: Integer },
        attributes: { arithmetic: Arithmetic, sign: Sign, site: Text },
        traits: [SameType(&["lhs", "rhs"])],
        interfaces: [Guard],
        syntax: "$sign $arithmetic $lhs `,` $rhs `:` type($lhs) `at` $site",
    }
}

op! {
    /// Panics if `rhs` is 0 or, when signed, on `MIN / -1`. It does not compute the result.
    pub struct Division = "check.division" {
        operands: { lhs: Integer, rhs: Integer },
        attributes: { operation: DivisionKind, sign: Sign, site: Text },
        traits: [SameType(&["lhs", "rhs"])],
        interfaces: [Guard],
        syntax: "$sign $operation $lhs `,` $rhs `:` type($lhs) `at` $site",
    }
}

op! {
    /// Panics with `message` unless `holds`. Each `{}` in the message stands for the next of up to three unsigned
    /// arguments. `category` is the kind of check that `lathe explain` reports.
    pub struct Assert = "check.assert" {
        operands: { holds: Bool, arguments: Variadic<Integer> },
        attributes: { category: CheckKind, message: Text, site: Text },
        interfaces: [Guard, Verify],
        syntax: "$holds `,` $message (`(` $arguments `:` type($arguments) `)`)? `as` $category `at` $site",
    }
}

op! {
    /// A site as the runtime takes it, for a panic whose message is printed by calls.
    pub struct Site = "check.site" {
        results: { record = Pointer },
        attributes: { site: Text },
        traits: [Pure],
        syntax: "$site",
    }
}

/// The `site` of a guard that has no place.
pub const UNKNOWN_SITE: &str = "<unknown>";

/// The `site` for a guard that stands for `op`: the place in its location.
pub fn site_of(op: Op) -> String {
    op.location().place().map_or_else(|| UNKNOWN_SITE.to_owned(), |place| place.to_string())
}

impl From<Arithmetic> for BinaryOp {
    fn from(arithmetic: Arithmetic) -> Self {
        match arithmetic {
            Arithmetic::Add => Self::Add,
            Arithmetic::Sub => Self::Sub,
            Arithmetic::Mul => Self::Mul,
        }
    }
}

impl<'ir> Verify<'ir> for Assert<'ir> {
    fn verify(&self) -> Result<(), String> {
        let places = self.message().replace("{{", "").matches("{}").count();
        match self.arguments().len() {
            4.. => Err("takes at most three arguments".to_owned()),
            count if count < places => Err("needs an argument for each `{}` of its message".to_owned()),
            _ => Ok(()),
        }
    }
}

macro_rules! guards {
    ($($name:ident => |$op:ident| $kind:expr, $condition:expr;)*) => {$(
        impl<'ir> Guard<'ir> for $name<'ir> {
            fn kind(&self) -> CheckKind {
                #[allow(unused_variables)]
                let $op = self;
                $kind
            }

            fn condition(&self) -> Condition<'ir> {
                let $op = self;
                $condition
            }

            fn remove(&self) {
                self.erase()
            }
        }
    )*};
}

guards! {
    Bounds => |op| CheckKind::Bounds, Condition::Compare(Predicate::Ult, op.index(), op.len());
    Slice => |op| CheckKind::Slice, Condition::All(vec![
        Condition::Compare(Predicate::Ule, op.end(), op.len()),
        Condition::Compare(Predicate::Ule, op.start(), op.end()),
    ]);
    Overflow => |op| CheckKind::Overflow, Condition::Fits(op.arithmetic().into(), op.sign(), op.lhs(), op.rhs());
    Division => |op| CheckKind::Division, Condition::Divides(op.sign(), op.lhs(), op.rhs());
    Assert => |op| op.category(), Condition::Is(op.holds(), true);
}

//! Prints an op in its declared syntax.

use super::definition::GROUP_SIZES;
use super::syntax::Element;
use super::{Notation, OpDefinition};
use crate::{Op, Region, Value, ffi};

/// `raw` is MLIR's printer, which has just printed the name of `op`. MLIR prints only verified ops this way.
pub(super) fn print(definition: &'static OpDefinition, op: Op, raw: ffi::Opaque) {
    let groups = definition.grouped(op).unwrap_or_default();
    let mut printer =
        Printer { definition, op, groups, raw, bound: Vec::new(), printed: vec![GROUP_SIZES], wants_space: true };
    definition.elements().iter().for_each(|element| printer.element(element));
    let printed: Vec<_> = printer.printed.iter().map(ffi::lend).collect();
    unsafe { ffi::lathePrintOtherAttributes(raw, op.raw(), printed.len() as isize, printed.as_ptr()) }
}

struct Printer<'ir> {
    definition: &'static OpDefinition,
    op: Op<'ir>,
    groups: Vec<Vec<Value<'ir>>>,
    raw: ffi::Opaque,
    /// The region of each argument that has been printed outside it.
    bound: Vec<usize>,
    printed: Vec<&'static str>,
    wants_space: bool,
}

impl<'ir> Printer<'ir> {
    fn element(&mut self, element: &Element) {
        match *element {
            Element::Literal(text) => self.literal(text),
            Element::Operands(group) => self.list(group, Self::value),
            Element::Types(group) => self.list(group, Self::type_of),
            Element::Attribute(at) => self.attribute(at),
            Element::Region(at) => {
                let region = self.op.region(at);
                let (arguments, terminator) = (!self.bound.contains(&at), !self.has_implicit_terminator(region));
                unsafe { ffi::lathePrintRegion(self.word(), region.raw(), arguments, terminator) }
            }
            Element::Successor(at) => unsafe { ffi::lathePrintSuccessor(self.word(), self.op.successor(at).raw()) },
            Element::Bind { region, operands } => self.list(operands, |printer, operand| {
                let position = printer.bound.iter().filter(|&&it| it == region).count();
                printer.bound.push(region);
                printer.value(printer.op.region(region).entry().argument(position));
                printer.literal("=");
                printer.value(operand);
                if printer.definition.operands[operands].is_variadic {
                    printer.literal(":");
                    printer.type_of(operand);
                }
            }),
            Element::Optional(ref group) if group.iter().any(|it| self.says_something(it)) => {
                group.iter().for_each(|it| self.element(it))
            }
            Element::Optional(_) => {}
        }
    }

    fn says_something(&self, element: &Element) -> bool {
        match *element {
            Element::Literal(_) => false,
            Element::Operands(group) | Element::Types(group) | Element::Bind { operands: group, .. } => {
                !self.groups[group].is_empty()
            }
            Element::Attribute(at) => self.op.attr(self.definition.attributes[at].name).is_some(),
            Element::Region(at) => {
                let region = self.op.region(at);
                region
                    .first()
                    .is_some_and(|block| !self.has_implicit_terminator(region) || block.first() != block.last())
            }
            Element::Successor(_) => true,
            Element::Optional(ref group) => group.iter().any(|it| self.says_something(it)),
        }
    }

    fn has_implicit_terminator(&self, region: Region<'ir>) -> bool {
        let is_implicit = |last: Op| {
            Some(last.name()) == self.definition.implicit_terminator()
                && last.operand_count() == 0
                && last.attrs().is_empty()
        };
        region.first().and_then(|block| block.last()).is_some_and(is_implicit)
    }

    fn attribute(&mut self, at: usize) {
        let declared = &self.definition.attributes[at];
        self.printed.push(declared.name);
        let Some(attr) = self.op.attr(declared.name) else { return };
        match declared.notation {
            Notation::Attribute | Notation::Quoted => unsafe { ffi::lathePrintAttribute(self.word(), attr.raw()) },
            Notation::Number => self.literal(&(attr.as_int().unwrap_or_default() as u64).to_string()),
            Notation::Flag => self.literal(declared.name),
            Notation::Keyword(_) => self.literal(attr.as_str().unwrap_or_default()),
        }
    }

    fn list(&mut self, group: usize, item: impl Fn(&mut Self, Value<'ir>)) {
        for (at, value) in self.groups[group].clone().into_iter().enumerate() {
            if at > 0 {
                self.literal(",");
            }
            item(self, value);
        }
    }

    fn value(&mut self, value: Value<'ir>) {
        unsafe { ffi::lathePrintValue(self.word(), value.raw()) }
    }

    fn type_of(&mut self, value: Value<'ir>) {
        unsafe { ffi::lathePrintType(self.word(), value.ty().raw()) }
    }

    fn literal(&mut self, text: &str) {
        self.wants_space &= !matches!(text, "(" | ")" | "[" | "]" | ",");
        unsafe { ffi::lathePrintText(self.word(), ffi::lend(text)) };
        self.wants_space = !matches!(text, "(" | "[");
    }

    /// Returns the printer, ready for the next word.
    fn word(&mut self) -> ffi::Opaque {
        if std::mem::replace(&mut self.wants_space, true) {
            unsafe { ffi::lathePrintText(self.raw, ffi::lend(" ")) }
        }
        self.raw
    }
}

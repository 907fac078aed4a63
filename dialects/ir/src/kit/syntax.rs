//! Compiles an op's `syntax` string, whose language [`op!`](crate::op) describes.

use super::OpDefinition;

/// One piece of an op's text. Numbers are positions in the declaration.
#[derive(Debug)]
pub enum Element {
    Literal(&'static str),
    Operands(usize),
    Types(usize),
    Attribute(usize),
    Region(usize),
    Successor(usize),
    Bind { region: usize, operands: usize },
    Optional(Vec<Element>),
}

/// Panics on a fault, which is in the declaration and not in any input.
pub(super) fn compile(definition: &'static OpDefinition) -> Vec<Element> {
    let mut compiler = Compiler { definition, rest: definition.syntax };
    let elements = compiler.sequence();
    compiler.expect(compiler.rest.is_empty());
    elements
}

struct Compiler {
    definition: &'static OpDefinition,
    rest: &'static str,
}

impl Compiler {
    fn sequence(&mut self) -> Vec<Element> {
        std::iter::from_fn(|| self.element()).collect()
    }

    fn element(&mut self) -> Option<Element> {
        let definition = self.definition;
        Some(if self.eat("`") {
            let (literal, rest) = self.rest.split_once('`')?;
            self.rest = rest;
            Element::Literal(literal)
        } else if self.eat("(") {
            let group = self.sequence();
            self.require(")?");
            self.expect(matches!(group.first(), Some(Element::Literal(_) | Element::Operands(_))));
            Element::Optional(group)
        } else if self.eat("type(") {
            let group = definition.group_position(self.name());
            self.require(")");
            Element::Types(group)
        } else if self.eat("bind(") {
            let region = self.name();
            let region = definition.regions.iter().position(|&name| name == region)?;
            self.require(",");
            let operands = definition.group_position(self.name());
            self.require(")");
            self.expect(operands < definition.operands.len());
            Element::Bind { region, operands }
        } else if self.rest.starts_with('$') {
            let name = self.name();
            let found = (definition.operands.iter().position(|it| it.name == name).map(Element::Operands))
                .or(definition.attributes.iter().position(|it| it.name == name).map(Element::Attribute))
                .or(definition.regions.iter().position(|&it| it == name).map(Element::Region))
                .or(definition.successors.iter().position(|&it| it == name).map(Element::Successor));
            self.expect(found.is_some());
            found?
        } else {
            return None;
        })
    }

    fn name(&mut self) -> &'static str {
        self.require("$");
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let name;
        (name, self.rest) = self.rest.split_at(end);
        name
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, prefix: &str) {
        let found = self.eat(prefix);
        self.expect(found);
    }

    fn expect(&self, holds: bool) {
        assert!(holds, "the syntax of `{}` has a fault before \"{}\"", self.definition.name, self.rest);
    }
}

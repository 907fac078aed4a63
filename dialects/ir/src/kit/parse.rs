//! Reads an op in its declared syntax. `None` means that an error has been reported.

use mlir_sys::*;

use super::definition::{GROUP_SIZES, KnownTypes};
use super::syntax::Element;
use super::{AttrKind, Notation, Number, OpDefinition};
use crate::{Attr, Block, Ir, Op, Type, ffi};

/// `raw` is the bridge's parser, which has just read the op's name.
pub(super) fn parse(definition: &'static OpDefinition, ir: &Ir, raw: ffi::Opaque) -> Option<()> {
    let mut parser = Parser {
        definition,
        ir,
        raw,
        operands: vec![Vec::new(); definition.operands.len()],
        types: vec![None; definition.groups().count()],
        bound: Vec::new(),
    };
    definition.elements().iter().try_for_each(|element| parser.element(element))?;
    unsafe { ffi::latheParseOtherAttributes(raw) }.then_some(())?;
    parser.finish()
}

/// The number that the bridge gave a value's name.
type Name = isize;

struct Parser<'ir> {
    definition: &'static OpDefinition,
    ir: &'ir Ir,
    raw: ffi::Opaque,
    operands: Vec<Vec<Name>>,
    types: KnownTypes<'ir>,
    /// Arguments named outside their region: the region, the operand group that gives their types, and their names.
    bound: Vec<(usize, usize, Vec<Name>)>,
}

impl<'ir> Parser<'ir> {
    fn element(&mut self, element: &Element) -> Option<()> {
        match *element {
            Element::Literal(text) => self.literal(text)?,
            Element::Operands(group) => {
                self.operands[group] = match self.optional_name()? {
                    Some(first) => [vec![first], self.rest_of_list(group, Self::name)?].concat(),
                    None if self.is_variadic(group) => Vec::new(),
                    None => self.error("expected a value")?,
                }
            }
            Element::Types(group) => self.types[group] = Some(self.list(group, Self::ty)?),
            Element::Attribute(at) => self.attribute(at)?,
            Element::Region(at) => self.region(at)?,
            Element::Successor(_) => unsafe { ffi::latheParseSuccessor(self.raw) }.then_some(())?,
            Element::Bind { region, operands } => self.bind(region, operands)?,
            Element::Optional(ref group) => {
                let is_present = match group[0] {
                    Element::Literal(text) => self.eat(text),
                    Element::Operands(operands) => {
                        self.element(&group[0]).map(|()| !self.operands[operands].is_empty())?
                    }
                    _ => false,
                };
                if is_present {
                    group[1..].iter().try_for_each(|it| self.element(it))?;
                }
            }
        }
        Some(())
    }

    fn bind(&mut self, region: usize, group: usize) -> Option<()> {
        let is_typed = self.is_variadic(group);
        let pairs = self.list(group, |parser| {
            let argument = parser.name()?;
            parser.literal("=")?;
            let operand = parser.name()?;
            Some((
                argument,
                operand,
                if is_typed { Some(parser.literal(":").and_then(|()| parser.ty())?) } else { None },
            ))
        })?;
        self.bound.push((region, group, pairs.iter().map(|pair| pair.0).collect()));
        self.operands[group] = pairs.iter().map(|pair| pair.1).collect();
        if is_typed {
            self.types[group] = pairs.iter().map(|pair| pair.2).collect();
        }
        Some(())
    }

    fn attribute(&mut self, at: usize) -> Option<()> {
        let (declared, ir) = (&self.definition.attributes[at], self.ir);
        let value = match declared.notation {
            Notation::Attribute => Attr::try_wrap(unsafe { ffi::latheParseAttribute(self.raw) }, ir)?,
            Notation::Quoted => Attr::try_wrap(unsafe { ffi::latheParseString(self.raw) }, ir)?,
            Notation::Number => {
                let mut number = 0;
                unsafe { ffi::latheParseNumber(self.raw, &mut number) }.then(|| Number::store(number, ir))??
            }
            Notation::Flag if self.eat(declared.name) => ir.unit_attr(),
            Notation::Flag => return Some(()),
            Notation::Keyword(words) => match words.iter().find(|word| self.eat(word)) {
                Some(word) => ir.string_attr(word),
                None => self.error(&format!("expected one of {}", words.join(", ")))?,
            },
        };
        unsafe { ffi::latheParserAddAttribute(self.raw, ffi::lend(declared.name), value.raw()) };
        Some(())
    }

    fn region(&mut self, at: usize) -> Option<()> {
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (_, group, arguments) in self.bound.iter().filter(|bound| bound.0 == at) {
            names.extend(arguments);
            types.extend(self.operand_types(*group)?.into_iter().map(Type::raw));
        }
        // SAFETY: there is one type for each name, and the names are this parser's.
        let region = unsafe { ffi::latheParserRegion(self.raw, at as isize) };
        unsafe { ffi::latheParseRegion(self.raw, region, names.len() as isize, names.as_ptr(), types.as_ptr()) }
            .then_some(())
    }

    fn finish(mut self) -> Option<()> {
        let definition = self.definition;
        for (group, declared) in definition.groups().enumerate() {
            if declared.is_variadic && self.operands.get(group).is_some_and(Vec::is_empty) {
                self.types[group].get_or_insert_default();
            }
        }
        for (group, names) in self.operands.iter().enumerate() {
            for (&name, ty) in names.iter().zip(self.operand_types(group)?) {
                unsafe { ffi::latheParserAddOperand(self.raw, name, ty.raw()) }.then_some(())?;
            }
        }
        for group in definition.operands.len()..self.types.len() {
            for ty in definition.infer(group, &self.types, self.ir).unwrap_or_default() {
                unsafe { ffi::latheParserAddResult(self.raw, ty.raw()) }
            }
        }
        if definition.stores_group_sizes() {
            let sizes = self.ir.i32_array_attr(&self.operands.iter().map(|it| it.len() as i32).collect::<Vec<_>>());
            unsafe { ffi::latheParserAddAttribute(self.raw, ffi::lend(GROUP_SIZES), sizes.raw()) }
        }
        for at in 0..definition.regions.len() {
            let region = unsafe { ffi::latheParserRegion(self.raw, at as isize) };
            if let Some(terminator) = definition.implicit_terminator() {
                self.terminate(region, terminator);
            }
        }
        Some(())
    }

    /// Adds the terminator that the text may leave out. The region belongs to no op yet, so no builder can do it.
    fn terminate(&self, region: MlirRegion, terminator: &str) {
        unsafe {
            if mlirRegionGetFirstBlock(region).ptr.is_null() {
                mlirRegionAppendOwnedBlock(region, mlirBlockCreate(0, std::ptr::null(), std::ptr::null()));
            }
            let block = mlirRegionGetFirstBlock(region);
            if !Block::wrap(block, self.ir).last().is_some_and(Op::is_terminator) {
                let mut state = mlirOperationStateGet(ffi::lend(terminator), ffi::latheParserLocation(self.raw));
                mlirBlockAppendOwnedOperation(block, mlirOperationCreate(&mut state));
            }
        }
    }

    /// One type for each operand of the group.
    fn operand_types(&self, group: usize) -> Option<Vec<Type<'ir>>> {
        let (count, declared) = (self.operands[group].len(), &self.definition.operands[group]);
        let fixed = (declared.only)(self.ir).map(|ty| vec![ty; count]);
        match fixed.or_else(|| self.definition.infer(group, &self.types, self.ir)) {
            Some(types) if types.len() == count => Some(types),
            _ => self.error(&format!("expected one type for each value of `{}`", declared.name)),
        }
    }

    fn list<T>(&self, group: usize, item: impl Fn(&Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        items.extend(self.rest_of_list(group, item)?);
        Some(items)
    }

    fn rest_of_list<T>(&self, group: usize, item: impl Fn(&Self) -> Option<T>) -> Option<Vec<T>> {
        std::iter::from_fn(|| (self.is_variadic(group) && self.eat(",")).then(|| item(self))).collect()
    }

    fn is_variadic(&self, group: usize) -> bool {
        self.definition.groups().nth(group).is_some_and(|group| group.is_variadic)
    }

    fn optional_name(&self) -> Option<Option<Name>> {
        match unsafe { ffi::latheParseOptionalName(self.raw) } {
            -1 => Some(None),
            name => (name >= 0).then_some(Some(name)),
        }
    }

    fn name(&self) -> Option<Name> {
        self.optional_name()?.or_else(|| self.error("expected a value"))
    }

    fn ty(&self) -> Option<Type<'ir>> {
        Type::try_wrap(unsafe { ffi::latheParseType(self.raw) }, self.ir)
    }

    fn literal(&self, text: &str) -> Option<()> {
        if self.eat(text) { Some(()) } else { self.error(&format!("expected '{text}'")) }
    }

    fn eat(&self, text: &str) -> bool {
        unsafe { ffi::latheParseOptionalLiteral(self.raw, ffi::lend(text)) }
    }

    fn error<T>(&self, message: &str) -> Option<T> {
        unsafe { ffi::latheParserError(self.raw, ffi::lend(message)) };
        None
    }
}

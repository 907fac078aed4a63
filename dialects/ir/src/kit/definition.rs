//! The data that [`op!`](crate::op) produces, and the generic builder and accessors that work from it.

use std::any::Any;
use std::sync::OnceLock;

use super::syntax::{self, Element};
use super::{AttrKind, Constraint, Group, Notation};
use crate::{Attr, Block, Builder, Ir, NewOp, Op, Type, Value};

/// The attribute that holds the sizes of the operand groups, under upstream's name.
pub(super) const GROUP_SIZES: &str = "operandSegmentSizes";

/// A dialect: a name with ops and types. Pass it to [`Context::new`](crate::Context::new).
#[expect(missing_docs)]
pub struct Dialect {
    pub name: &'static str,
    pub doc: &'static str,
    pub ops: &'static [&'static OpDefinition],
    pub types: &'static [&'static TypeDefinition],
}

impl Dialect {
    /// The name of an op or type without the dialect's. Panics if it belongs to another dialect.
    pub(crate) fn local_name(&self, name: &'static str) -> &'static str {
        let local = name.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('.'));
        local.unwrap_or_else(|| panic!("`{name}` does not belong to the dialect `{}`", self.name))
    }
}

/// A type with attributes as its parameters, written `!dialect.name<a, b>`.
pub struct TypeDefinition {
    /// `dialect.name`.
    pub name: &'static str,
    /// What the type means.
    pub doc: &'static str,
    /// Says what is wrong with the parameters.
    pub verify: fn(&[Attr]) -> Result<(), String>,
}

/// A property of an op. One with none of the effect traits may do anything, so nothing moves or removes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// It ends its block.
    Terminator,
    /// It has no effects and is defined for all operands.
    Pure,
    /// It reads memory.
    Reads,
    /// It writes memory.
    Writes,
    /// Its results are fresh memory.
    Allocates,
    /// It has the effects of the ops inside it.
    RecursiveEffects,
    /// The operands and results of these names have the same types.
    SameType(&'static [&'static str]),
    /// Each region is one block. The text leaves out a last op of this name that has no operands.
    SingleBlock(&'static str),
}

impl Trait {
    fn bit(self) -> u32 {
        match self {
            Self::Terminator => 1,
            Self::Pure => 2,
            Self::Reads => 4,
            Self::Writes => 8,
            Self::Allocates => 16,
            Self::RecursiveEffects => 32,
            Self::SameType(_) | Self::SingleBlock(_) => 0,
        }
    }
}

/// A declared operand or result.
#[expect(missing_docs)]
pub struct GroupSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub is_variadic: bool,
    pub(super) allows: fn(Type) -> bool,
    pub(super) only: fn(&Ir) -> Option<Type<'_>>,
}

impl GroupSpec {
    #[doc(hidden)]
    pub const fn of<G: Group>(name: &'static str) -> Self {
        let (description, is_variadic) = (G::Each::DESCRIPTION, G::IS_VARIADIC);
        Self { name, description, is_variadic, allows: G::Each::allows, only: G::Each::only }
    }
}

/// A declared attribute.
#[expect(missing_docs)]
pub struct AttrSpec {
    pub name: &'static str,
    pub description: &'static str,
    pub notation: Notation,
    pub(super) allows: fn(Option<Attr>) -> bool,
}

impl AttrSpec {
    #[doc(hidden)]
    pub const fn of<K: AttrKind>(name: &'static str) -> Self {
        Self { name, description: K::DESCRIPTION, notation: K::NOTATION, allows: |attr| K::load(attr).is_some() }
    }
}

/// All that is declared of an op.
#[expect(missing_docs)]
pub struct OpDefinition {
    pub name: &'static str,
    pub doc: &'static str,
    pub operands: &'static [GroupSpec],
    pub results: &'static [GroupSpec],
    pub attributes: &'static [AttrSpec],
    pub regions: &'static [&'static str],
    pub successors: &'static [&'static str],
    pub traits: &'static [Trait],
    #[doc(hidden)]
    pub interfaces: &'static [&'static (dyn Any + Sync)],
    pub syntax: &'static str,
    #[doc(hidden)]
    pub compiled_syntax: OnceLock<Vec<Element>>,
}

/// The typed form of an op, which [`op!`](crate::op) declares.
pub trait TypedOp<'ir>: Copy {
    /// The typed form of `op`, if it is of this kind.
    fn from_op(op: Op<'ir>) -> Option<Self>;
}

/// The types of the operand groups and then of the result groups, where they are known.
pub(super) type KnownTypes<'ir> = Vec<Option<Vec<Type<'ir>>>>;

impl OpDefinition {
    pub(crate) fn trait_bits(&'static self) -> u32 {
        const BRANCH: u32 = 64;
        let name = self.name;
        assert!(
            self.results.iter().filter(|group| group.is_variadic).count() <= 1,
            "`{name}` has two variadic results"
        );
        let passes_operands =
            self.operands.iter().rev().take_while(|it| it.is_variadic).count() >= self.successors.len();
        assert!(passes_operands, "the last operands of `{name}` must be one variadic group for each successor");
        self.elements();
        self.traits.iter().fold(if self.successors.is_empty() { 0 } else { BRANCH }, |bits, it| bits | it.bit())
    }

    pub(super) fn elements(&'static self) -> &'static [Element] {
        self.compiled_syntax.get_or_init(|| syntax::compile(self))
    }

    /// The operand groups and then the result groups.
    pub(super) fn groups(&self) -> impl Iterator<Item = &'static GroupSpec> + use<> {
        self.operands.iter().chain(self.results)
    }

    #[track_caller]
    pub(super) fn group_position(&self, name: &str) -> usize {
        let found = self.groups().position(|group| group.name == name);
        found.unwrap_or_else(|| panic!("`{}` has no operand or result `{name}`", self.name))
    }

    pub(super) fn implicit_terminator(&self) -> Option<&'static str> {
        self.traits.iter().find_map(|it| if let Trait::SingleBlock(name) = it { Some(*name) } else { None })
    }

    /// Whether the number of operands alone does not tell how they fall into groups.
    pub(super) fn stores_group_sizes(&self) -> bool {
        !self.successors.is_empty() || self.operands.iter().filter(|group| group.is_variadic).count() > 1
    }

    /// Sorts the operands and then the results into their groups, or says what does not add up.
    pub(super) fn grouped<'ir>(&self, op: Op<'ir>) -> Result<Vec<Vec<Value<'ir>>>, String> {
        // The bridge reads the sizes of a branch's groups as `i32`.
        let is_narrow = |sizes: &Attr| unsafe { mlir_sys::mlirAttributeIsADenseI32Array(sizes.raw()) };
        let sizes = || op.attr(GROUP_SIZES).filter(is_narrow).and_then(Attr::as_int_array).unwrap_or_default();
        let stored = self.stores_group_sizes().then(sizes);
        let mut groups = split(self.operands, op.operands(), stored, "operand")?;
        groups.extend(split(self.results, op.results(), None, "result")?);
        Ok(groups)
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn group<'ir>(&self, op: Op<'ir>, name: &str) -> Vec<Value<'ir>> {
        let at = self.group_position(name);
        let (declared, at) =
            if at < self.operands.len() { (self.operands, at) } else { (self.results, at - self.operands.len()) };
        if declared[..=at].iter().all(|group| !group.is_variadic) {
            return vec![if std::ptr::eq(declared, self.operands) { op.operand(at) } else { op.result(at) }];
        }
        let groups = self.grouped(op).unwrap_or_else(|fault| panic!("`{}` {fault}", self.name));
        groups.into_iter().nth(self.group_position(name)).unwrap_or_default()
    }

    /// The types of a group, from those that are known and from the declaration.
    pub(super) fn infer<'ir>(&self, at: usize, known: &KnownTypes<'ir>, ir: &'ir Ir) -> Option<Vec<Type<'ir>>> {
        let group = self.groups().nth(at)?;
        let tied = self.traits.iter().filter_map(|it| match it {
            Trait::SameType(names) if names.contains(&group.name) => Some(*names),
            _ => None,
        });
        let mut sources = std::iter::once(at).chain(tied.flatten().map(|name| self.group_position(name)));
        sources.find_map(|source| known[source].clone()).or_else(|| Some(vec![(group.only)(ir)?]))
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn build<'ir>(
        &self,
        builder: Builder<'ir>,
        operands: &[Vec<Value<'ir>>],
        results: &[Option<Vec<Type<'ir>>>],
        attributes: &[Option<Attr<'ir>>],
        successors: &[Block<'ir>],
    ) -> Op<'ir> {
        let ir = builder.ir();
        let operand_types = operands.iter().map(|group| Some(group.iter().map(|value| value.ty()).collect()));
        let known: KnownTypes = operand_types.chain(results.iter().cloned()).collect();
        let result =
            |at| self.infer(at, &known, ir).unwrap_or_else(|| panic!("`{}` cannot infer a result type", self.name));
        let results: Vec<_> = (operands.len()..known.len()).flat_map(result).collect();
        let mut attrs: Vec<_> =
            self.attributes.iter().zip(attributes).filter_map(|(it, value)| Some((it.name, (*value)?))).collect();
        if self.stores_group_sizes() {
            attrs
                .push((GROUP_SIZES, ir.i32_array_attr(&operands.iter().map(|it| it.len() as i32).collect::<Vec<_>>())));
        }
        let (name, regions) = (self.name, self.regions.len());
        builder.create(NewOp {
            name,
            operands: &operands.concat(),
            results: &results,
            attrs: &attrs,
            successors,
            regions,
        })
    }
}

fn split<'ir>(
    groups: &[GroupSpec],
    values: Vec<Value<'ir>>,
    stored: Option<Vec<i64>>,
    noun: &str,
) -> Result<Vec<Vec<Value<'ir>>>, String> {
    let singles = groups.iter().filter(|group| !group.is_variadic).count() as i64;
    let total = values.len() as i64;
    let sizes =
        stored.unwrap_or_else(|| groups.iter().map(|it| if it.is_variadic { total - singles } else { 1 }).collect());
    let fits = |(group, &size): (&GroupSpec, &i64)| (0..=total).contains(&size) && (group.is_variadic || size == 1);
    if sizes.len() != groups.len() || !groups.iter().zip(&sizes).all(fits) || sizes.iter().sum::<i64>() != total {
        let names: Vec<_> =
            groups.iter().map(|it| format!("{}{}", it.name, if it.is_variadic { "..." } else { "" })).collect();
        return Err(format!("has {total} {noun}s, which do not fit ({})", names.join(", ")));
    }
    let mut rest = values.into_iter();
    Ok(sizes.into_iter().map(|size| rest.by_ref().take(size as usize).collect()).collect())
}

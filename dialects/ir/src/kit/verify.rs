//! Checks an op against its declaration.

use super::{OpDefinition, Trait};
use crate::Op;

/// Says how `op` differs from its declaration, in words that follow its name.
pub(super) fn shape(definition: &OpDefinition, op: Op) -> Result<(), String> {
    let groups = definition.grouped(op)?;
    for (group, values) in definition.groups().zip(&groups) {
        if let Some(value) = values.iter().find(|value| !(group.allows)(value.ty())) {
            return Err(format!("`{}` must be {}, but is {}", group.name, group.description, value.ty()));
        }
    }
    if let Some(attr) = definition.attributes.iter().find(|attr| !(attr.allows)(op.attr(attr.name))) {
        return Err(format!("needs the attribute `{}`, which must be {}", attr.name, attr.description));
    }
    for (noun, declared, found) in [
        ("regions", definition.regions.len(), op.region_count()),
        ("successors", definition.successors.len(), op.successor_count()),
    ] {
        if declared != found {
            return Err(format!("must have {declared} {noun}, but has {found}"));
        }
    }
    let types = |name: &str| groups[definition.group_position(name)].iter().map(|value| value.ty()).collect::<Vec<_>>();
    definition.traits.iter().try_for_each(|declared| match declared {
        Trait::Terminator if op.next().is_some() => Err("must be the last op of its block".to_owned()),
        Trait::SameType(names) => match names.windows(2).find(|pair| types(pair[0]) != types(pair[1])) {
            Some(pair) => Err(format!("`{}` and `{}` must have the same type", pair[0], pair[1])),
            None => Ok(()),
        },
        Trait::SingleBlock(_) if op.regions().iter().any(|region| region.blocks().len() != 1) => {
            Err("must have one block in each region".to_owned())
        }
        _ => Ok(()),
    })
}

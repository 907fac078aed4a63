//! The reference of a dialect, in Markdown, from its declarations.

use super::{Dialect, OpDefinition, Trait};

impl Dialect {
    /// A section with all that is declared of each type and op.
    pub fn reference(&self) -> String {
        let types = self.types.iter().map(|ty| format!("### `!{}`\n\n{}\n", ty.name, unindented(ty.doc)));
        let ops = self.ops.iter().map(|op| format!("### `{}`\n\n{}", op.name, op.reference()));
        let sections: Vec<_> =
            [format!("## `{}`\n\n{}\n", self.name, self.doc)].into_iter().chain(types).chain(ops).collect();
        sections.join("\n")
    }
}

impl OpDefinition {
    /// What the op does, its syntax, its parts and its traits.
    pub fn reference(&self) -> String {
        let syntax = format!("{} {}", self.name, self.syntax);
        let mut text = format!("{}\n\n```\n{}\n```\n", unindented(self.doc), syntax.trim_end());
        let mut rows = Vec::new();
        for (kind, groups) in [("operand", self.operands), ("result", self.results)] {
            rows.extend(groups.iter().map(|group| {
                let (plural, each) = if group.is_variadic { ("s", "each ") } else { ("", "") };
                format!("| `{}` | {kind}{plural} | {each}{} |\n", group.name, group.description)
            }));
        }
        rows.extend(self.attributes.iter().map(|it| format!("| `{}` | attribute | {} |\n", it.name, it.description)));
        for (kind, names) in [("region", self.regions), ("successor", self.successors)] {
            rows.extend(names.iter().map(|name| format!("| `{name}` | {kind} | |\n")));
        }
        if !rows.is_empty() {
            text += &format!("\n| Name | Kind | Must be |\n|---|---|---|\n{}", rows.concat());
        }
        let mut traits: Vec<_> = self.traits.iter().map(|it| it.sentence()).collect();
        if !self.traits.iter().any(|it| it.is_effect()) {
            traits.push("No pass may move or remove it for lack of effects.".to_owned());
        }
        format!("{text}\n{}\n", traits.join(" "))
    }
}

impl Trait {
    fn is_effect(self) -> bool {
        !matches!(self, Self::Terminator | Self::SameType(_) | Self::SingleBlock(_))
    }

    fn sentence(self) -> String {
        match self {
            Self::Terminator => "It ends its block.".to_owned(),
            Self::Pure => "It has no effects.".to_owned(),
            Self::Reads => "It reads memory.".to_owned(),
            Self::Writes => "It writes memory.".to_owned(),
            Self::Allocates => "It gives fresh memory.".to_owned(),
            Self::RecursiveEffects => "It has the effects of the ops inside it.".to_owned(),
            Self::SameType(names) => format!("`{}` have the same type.", names.join("`, `")),
            Self::SingleBlock(end) => format!("Each region is one block, which may leave out an empty `{end}`."),
        }
    }
}

/// A doc comment without the space that follows each `///`.
pub fn unindented(doc: &str) -> String {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

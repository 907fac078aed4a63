//! Attributes and modifiers, and the items that the subset lacks.

use crate::syntax::{Doc, Error, Kind, Node, T, Tree, syntax_error, unsupported};

/// What `#[inline]` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    Never,
    Hint,
    Always,
}

impl Inline {
    pub fn of(function: Node<'_>) -> Option<Self> {
        function.parts().filter(|part| part.kind() == Kind::ATTR).find_map(Self::from_attribute)
    }

    fn from_attribute(attribute: Node<'_>) -> Option<Self> {
        match attribute.text() {
            "#[inline]" => Some(Self::Hint),
            "#[inline(always)]" => Some(Self::Always),
            "#[inline(never)]" => Some(Self::Never),
            _ => None,
        }
    }
}

/// The errors in the attributes anywhere in an item.
pub fn check_attributes(tree: &Tree<'_>) -> Vec<Error> {
    let owners = tree.descendants().flat_map(|owner| owner.parts().map(move |part| (owner, part)));
    owners
        .filter(|(_, part)| part.kind() == Kind::ATTR)
        .filter_map(|(owner, attribute)| check_attribute(owner, attribute))
        .collect()
}

fn check_attribute(owner: Node<'_>, attribute: Node<'_>) -> Option<Error> {
    let inside = attribute.text().trim_start_matches(['#', '!', '[']);
    let (name, rest) = inside.split_at(inside.find(['(', '=', ']']).unwrap_or(0));
    let is_ignored = match name {
        "allow" | "warn" | "expect" => {
            rest.strip_prefix('(').is_some_and(|lints| !lints.starts_with(|c: char| c.is_ascii_digit() || c == '"'))
        }
        "doc" => rest != "]",
        "must_use" => rest == "]" || rest.starts_with("=\""),
        "cold" | "rustfmt::skip" => rest == "]",
        _ => inside == "forbid(unsafe_code)]" || inside == "deny(unsafe_code)]",
    };
    let is_on_operand = matches!(owner.kind(), Kind::BIN_EXPR | Kind::CAST_EXPR | Kind::RANGE_EXPR)
        || !Doc::Outer.may_follow(attribute.preceding());
    if is_ignored && !is_on_operand || owner.kind() == Kind::FN && Inline::from_attribute(attribute).is_some() {
        return None;
    }
    let known = "remove it; there are `inline` on functions, `allow`, `warn`, `doc`, and `cfg(test)` on items";
    Some(unsupported(attribute.span(), &format!("such `{name}` attributes"), known))
}

/// The errors in what an item has besides its name, types and body.
pub fn check_modifiers(item: Node<'_>, is_builtin: bool) -> Vec<Error> {
    let parameters = item.find(Kind::PARAM_LIST).into_iter().flat_map(Node::children);
    let mut errors: Vec<_> =
        item.parts().chain(parameters).filter_map(|part| check_modifier(part, is_builtin)).collect();
    let lacks = match item.kind() {
        Kind::FN if !item.has(Kind::BLOCK_EXPR) && !is_builtin => Some("a body"),

        Kind::CONST | Kind::STATIC | Kind::TYPE_ALIAS if !item.has(T![=]) => Some("`=` and a definition"),
        _ => None,
    };
    errors.extend(
        lacks.map(|part| syntax_error(item.find(Kind::NAME).unwrap_or(item).span(), format!("this item needs {part}"))),
    );
    errors
}

fn check_modifier(part: Node<'_>, is_builtin: bool) -> Option<Error> {
    let (construct, instead) = match part.kind() {
        Kind::GENERIC_PARAM_LIST if part.children().all(|parameter| parameter.kind() == Kind::LIFETIME_PARAM) => {
            ("named lifetimes", "leave the lifetimes out, and return indices instead of references")
        }
        Kind::GENERIC_PARAM_LIST | Kind::WHERE_CLAUSE | Kind::TYPE_BOUND_LIST => {
            ("generics", "write the item for one type, which a `type` alias can name; take a slice for any length")
        }
        T![unsafe] => ("`unsafe` functions", "use safe indexing; Lathe removes the checks that it can"),
        T![async] => ("`async` functions", "use a plain function"),
        Kind::ABI if !is_builtin => ("`extern` functions", "a `pub fn` already has the C ABI in a library"),
        Kind::SELF_PARAM => ("methods", "use a plain function"),
        Kind::VISIBILITY if !matches!(part.text(), "pub" | "pub(crate)" | "pub(super)" | "pub(self)") => {
            ("visibilities with a path", "use `pub(crate)`")
        }
        Kind::PARAM if part.children().count() < 2 => {
            return Some(syntax_error(part.span(), "a parameter is written `name: Type`"));
        }
        _ => return None,
    };
    Some(unsupported(part.span(), construct, instead))
}

/// The error for an item of a kind that the subset lacks.
pub fn foreign_item(item: Node<'_>) -> Error {
    let (construct, instead) = match item.kind() {
        Kind::STRUCT | Kind::UNION => ("structs", "use a tuple, or one array for each field"),
        Kind::ENUM => ("enums", "use integer constants, and `match` on those"),
        Kind::TRAIT => ("traits", "use plain functions"),
        Kind::IMPL => ("`impl` blocks", "use plain functions"),
        Kind::STATIC => ("mutable statics", "keep the state in `main`, and pass `&mut` to it"),
        Kind::MACRO_RULES | Kind::MACRO_DEF | Kind::MACRO_CALL => {
            ("macros of your own", "use a function; small ones are inlined")
        }
        Kind::EXTERN_BLOCK | Kind::EXTERN_CRATE => ("`extern` items", "call Lathe's functions from C or Rust instead"),
        _ => return syntax_error(item.span(), "this item cannot stand here"),
    };
    let head =
        item.parts().filter(|part| part.kind() != Kind::ATTR).find(|part| part.is_token()).unwrap_or(item).span();
    unsupported(item.find(Kind::NAME).map_or(head, |name| head.to(name.span())), construct, instead)
}

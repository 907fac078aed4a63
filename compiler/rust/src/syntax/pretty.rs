//! An expression as `assert!` quotes it, which is as rustc prints its syntax trees: with regular spacing, and broken
//! into lines by Oppen's method ("Prettyprinting", 1980) if it is long.

use super::{Kind, Node, T};

const MARGIN: isize = 78;
/// The room that a line has however far it is indented.
const LEAST_ROOM: isize = 60;
const INDENT: isize = 4;

enum Piece<'a> {
    Text(&'a str),
    /// A space, or a new line.
    Gap,
    /// Starts a group whose new lines are indented by this much more.
    Open(isize),
    Close,
}

pub fn expression(node: Node<'_>) -> String {
    let mut pieces = Vec::new();
    add(node, &mut pieces);
    let (mut text, mut room, mut indents) = (String::new(), MARGIN, vec![0]);
    for (index, piece) in pieces.iter().enumerate() {
        let indent = indents[indents.len() - 1];
        match *piece {
            Piece::Text(word) => {
                text.push_str(word);
                room -= word.len() as isize;
            }
            Piece::Open(more) => indents.push(indent + more),
            Piece::Close => _ = indents.pop(),
            Piece::Gap if fits(&pieces[index + 1..], room - 1) => {
                text.push(' ');
                room -= 1;
            }
            Piece::Gap => {
                text.push('\n');
                text.push_str(&" ".repeat(indent as usize));
                room = LEAST_ROOM.max(MARGIN - indent);
            }
        }
    }
    text
}

/// Whether there is room for all up to the next gap that is not inside a new group.
fn fits(pieces: &[Piece<'_>], mut room: isize) -> bool {
    let (mut depth, mut least) = (0, 0);
    for piece in pieces {
        match piece {
            _ if room < 0 => break,
            Piece::Gap if depth == least => break,
            Piece::Gap => room -= 1,
            Piece::Text(word) => room -= word.len() as isize,
            Piece::Open(_) => depth += 1,
            Piece::Close => (depth, least) = (depth - 1, least.min(depth - 1)),
        }
    }
    room >= 0
}

fn add<'a>(node: Node<'a>, pieces: &mut Vec<Piece<'a>>) {
    let is_group = format!("{:?}", node.kind()).ends_with("_EXPR") || node.kind() == Kind::LITERAL;
    if node.is_token() || !is_group && node.span().first == node.span().last {
        return pieces.push(Piece::Text(node.text()));
    }
    if node.kind() == Kind::CALL_EXPR && node.child(0).is_some_and(Node::is_macro_name) {
        return pieces.push(Piece::Text(node.text()));
    }
    pieces.extend(is_group.then_some(Piece::Open(INDENT)));
    let parts: Vec<_> = node.parts().collect();
    for (index, &part) in parts.iter().enumerate() {
        let is_last = |ahead: usize| {
            parts.get(index + ahead).is_none_or(|next| matches!(next.kind(), T![')'] | T![']'] | T!['}']))
        };
        let is_single = node.children().count() == 1 && matches!(node.kind(), Kind::TUPLE_EXPR | Kind::TUPLE_PAT);
        if part.kind() == T![,] && is_last(1) && !is_single && node.kind() != Kind::MATCH_ARM {
            continue;
        }
        if index > 0 && is_spaced(node.kind(), parts[index - 1], part) {
            pieces.push(Piece::Gap);
        }
        add(part, pieces);
    }
    pieces.extend(is_group.then_some(Piece::Close));
}

fn is_spaced(parent: Kind, before: Node<'_>, after: Node<'_>) -> bool {
    match (before.kind(), after.kind()) {
        (T!['{'], T!['}']) | (_, T![,] | T![;] | T![:] | T![')'] | T![']']) => false,
        (T![,] | T![;] | T![:] | T![mut] | T![ref], _) => true,
        _ => matches!(
            parent,
            Kind::BIN_EXPR
                | Kind::CAST_EXPR
                | Kind::CLOSURE_EXPR
                | Kind::IF_EXPR
                | Kind::MATCH_EXPR
                | Kind::MATCH_ARM_LIST
                | Kind::MATCH_ARM
                | Kind::MATCH_GUARD
                | Kind::OR_PAT
                | Kind::STMT_LIST
                | Kind::LET_STMT
                | Kind::RET_TYPE
        ),
    }
}

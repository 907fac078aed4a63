//! What the parser is given: tokens that do not nest too deeply, with the known macros in the form of calls.

use ra_ap_parser::Input;

use super::tokens::EDITION;
use super::{Error, Kind, Span, T, Tokens, over_limit, syntax_error, too_deep};
use crate::limits;

/// The macros whose arguments are expressions. The parser is shown `name!(..)` as a call, and `vec![..]` as a call
/// with an array, so that their arguments are parsed with the rest.
pub const MACROS: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "panic",
    "print",
    "println",
    "symbol",
    "todo",
    "unimplemented",
    "unreachable",
    "vec",
];

/// Refuses input on which the parser would recurse too deeply. Every token that can open a level counts, from the
/// last place where the parser must be back at the level of the enclosing bracket.
pub fn check_depth(tokens: &Tokens) -> Result<(), Error> {
    let (mut floors, mut floor, mut depth) = (Vec::new(), 0_usize, 0);
    // The commas of `|a, b|` and `Name<A, B>` do not end a level.
    let (mut in_parameters, mut angles) = (false, 0_usize);
    for index in 0..tokens.count() {
        let previous = tokens.kind(index.wrapping_sub(1));
        match tokens.kind(index) {
            T!['('] | T!['['] | T!['{'] => {
                floors.push(floor);
                depth += 1;
                floor = depth;
            }
            T![')'] | T![']'] | T!['}'] => {
                depth = floor.saturating_sub(1);
                floor = floors.pop().unwrap_or(0);
                let next = tokens.kind(index + 1);
                if tokens.kind(index) == T!['}'] && !next.is_punct() && !matches!(next, T![else] | T![as]) {
                    (depth, angles) = (floor, 0);
                }
            }
            T![;] => (depth, in_parameters, angles) = (floor, false, 0),
            T![,] if !in_parameters => depth = floor,
            T![>] => angles = angles.saturating_sub(1),
            T![<] if matches!(previous, Kind::IDENT | T![:]) && tokens.kind(index + 1) != T![<] => angles += 1,
            T![|] => {
                let follows_operand = previous.is_literal() || matches!(previous, Kind::IDENT | T![')'] | T![']']);
                let is_or = previous == T![|] && tokens.is_joint(index - 1);
                in_parameters = !in_parameters && !follows_operand && !is_or;
                depth += usize::from(!follows_operand);
            }
            kind if kind == Kind::IDENT || kind.is_literal() => {}
            _ => depth += 1,
        }
        if floors.len() > limits::NESTING {
            return Err(over_limit(Span::token(index), "the nesting of brackets", limits::NESTING));
        }
        // One level takes at most four of these tokens, as in `else if a == b`.
        if depth + angles > 4 * limits::EXPRESSION_DEPTH {
            return Err(too_deep(Span::token(index)));
        }
    }
    Ok(())
}

/// What the parser reads, the token that each part of that comes from, and the first bracket without a partner.
pub fn parser_input(tokens: &Tokens) -> (Input, Vec<u32>, Option<Error>) {
    let (mut input, mut origins) = (Input::with_capacity(tokens.count() as usize), Vec::new());
    let (mut open, mut error) = (Vec::<(u32, &[Kind])>::new(), None);
    let macro_before = |bang: u32| {
        let is_call = tokens.kind(bang) == T![!] && matches!(tokens.kind(bang + 1), T!['('] | T!['['] | T!['{']);
        is_call
            .then(|| tokens.text(Span::token(bang.checked_sub(1)?)).into())
            .flatten()
            .filter(|name| MACROS.contains(name))
    };
    let starts_statement = |index: u32| matches!(tokens.kind(index.wrapping_sub(1)), T!['{'] | T!['}'] | T![;]);
    for index in 0..tokens.count() {
        let kind = tokens.kind(index);
        let plain = std::slice::from_ref(&kind);
        let shown: &[Kind] = match kind {
            T![!] if macro_before(index).is_some() => &[],
            T!['('] | T!['['] | T!['{'] => {
                let (opening, closing): (&[Kind], &[Kind]) = match index.checked_sub(1).and_then(macro_before) {
                    Some("vec") => (&[T!['('], T!['[']], &[T![']'], T![')']]),
                    // With braces, a macro at the start of a statement needs no `;`.
                    Some(_) if kind == T!['{'] && starts_statement(index - 2) => (&[T!['(']], &[T![')'], T![;]]),
                    Some(_) => (&[T!['(']], &[T![')']]),
                    None => (plain, &[]),
                };
                open.push((index, closing));
                opening
            }
            T![')'] | T![']'] | T!['}'] => match open.pop() {
                Some((opener, closing)) if are_partners(tokens.kind(opener), kind) => {
                    if closing.is_empty() {
                        plain
                    } else {
                        closing
                    }
                }
                opener => {
                    error = error.or_else(|| Some(unmatched(opener.map(|(opener, _)| opener), index)));
                    plain
                }
            },
            _ => plain,
        };
        for &kind in shown {
            match kind {
                Kind::IDENT => {
                    let keyword = Kind::from_contextual_keyword(tokens.text(Span::token(index)), EDITION);
                    input.push_ident(keyword.unwrap_or(Kind::IDENT), EDITION);
                }
                _ => input.push(kind, EDITION),
            }
            if tokens.is_joint(index) {
                input.was_joint();
            }
            origins.push(index);
        }
    }
    let unclosed = open.last().map(|&(opener, _)| {
        syntax_error(Span::END_OF_FILE, "a bracket is never closed").label(Span::token(opener), "this one")
    });
    (input, origins, error.or(unclosed))
}

fn are_partners(opener: Kind, closer: Kind) -> bool {
    matches!((opener, closer), (T!['('], T![')']) | (T!['['], T![']']) | (T!['{'], T!['}']))
}

fn unmatched(opener: Option<u32>, closer: u32) -> Error {
    match opener {
        Some(opener) => Error::error("L0001", "mismatched closing bracket")
            .label(Span::token(opener), "this is still open")
            .label(Span::token(closer), "where this closes"),
        None => syntax_error(Span::token(closer), "this bracket closes nothing"),
    }
}

//! The values of literal tokens.

use rustc_literal_escaper::{unescape_byte, unescape_byte_str, unescape_char, unescape_str};

use super::{Error, Kind, Node, T, syntax_error, unsupported};
use crate::types::{Float, Int};

pub enum Literal {
    Bool(bool),
    Char(char),
    Int(u128, Option<Int>),
    /// The digits, since rounding must wait for the type.
    Float(String, Option<Float>),
    Bytes(Vec<u8>),
    Text(String),
}

pub fn value(token: Node<'_>, pointer_bits: u32) -> Result<Literal, Error> {
    let (text, span) = (token.text(), token.span());
    let invalid = || syntax_error(span, "invalid literal");
    match token.kind() {
        T![true] | T![false] => Ok(Literal::Bool(token.kind() == T![true])),
        Kind::INT_NUMBER | Kind::FLOAT_NUMBER => number(token, pointer_bits),
        Kind::BYTE => {
            let inner = text.strip_prefix("b'").and_then(|text| text.strip_suffix('\''));
            let byte = inner.and_then(|inner| unescape_byte(inner).ok()).ok_or_else(invalid)?;
            Ok(Literal::Int(byte.into(), Some(Int::U8)))
        }
        Kind::BYTE_STRING => match contents(&text[1..]).ok_or_else(invalid)? {
            (raw, true) => Ok(Literal::Bytes(raw.into())),
            (escaped, false) => {
                let mut bytes = Vec::new();
                unescape_byte_str(escaped, |_, byte| bytes.extend(byte));
                Ok(Literal::Bytes(bytes))
            }
        },
        Kind::STRING => text_of(text).map(Literal::Text).ok_or_else(invalid),
        Kind::CHAR => {
            let inner = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
            inner.and_then(|inner| unescape_char(inner).ok()).map(Literal::Char).ok_or_else(invalid)
        }
        _ => Err(unsupported(span, "C strings", "use bytes: `b\"text\\0\"`")),
    }
}

/// The text of a string literal. The lexer has checked its escapes.
pub fn string(expression: Node<'_>) -> Option<String> {
    let token = expression.find(Kind::STRING).filter(|_| expression.kind() == Kind::LITERAL)?;
    text_of(token.text())
}

pub fn text_of(token: &str) -> Option<String> {
    let (contents, is_raw) = contents(token)?;
    if is_raw {
        return Some(contents.to_owned());
    }
    let mut text = String::new();
    unescape_str(contents, |_, character| text.extend(character));
    Some(text)
}

/// What stands between the quotes, and whether it is raw.
fn contents(text: &str) -> Option<(&str, bool)> {
    let raw = text.strip_prefix('r').map(|text| text.trim_matches('#'));
    Some((raw.unwrap_or(text).strip_prefix('"')?.strip_suffix('"')?, raw.is_some()))
}

fn number(token: Node<'_>, pointer_bits: u32) -> Result<Literal, Error> {
    let (text, span) = (token.text(), token.span());
    let (radix, text) = match text.get(..2) {
        Some("0x") => (16, &text[2..]),
        Some("0o") => (8, &text[2..]),
        Some("0b") => (2, &text[2..]),
        _ => (10, text),
    };
    let is_float = token.kind() == Kind::FLOAT_NUMBER;
    let is_digit = |c: char| c == '_' || c.is_digit(radix.max(10)) || is_float && ".eE+-".contains(c);
    let (digits, suffix) = text.split_at(text.find(|c| !is_digit(c)).unwrap_or(text.len()));
    let digits = digits.replace('_', "");
    let (int, float) = (Int::named(suffix, pointer_bits), Float::named(suffix));
    if matches!(suffix, "i128" | "u128") {
        Err(unsupported(span, "128-bit integers", "use two 64-bit halves"))
    } else if radix == 10 && (float.is_some() || is_float && suffix.is_empty()) && digits.parse::<f64>().is_ok() {
        Ok(Literal::Float(digits, float))
    } else if !is_float && (int.is_some() || suffix.is_empty()) {
        let value = u128::from_str_radix(&digits, radix);
        value
            .map(|value| Literal::Int(value, int))
            .map_err(|error| syntax_error(span, format!("invalid number: {error}")))
    } else {
        Err(syntax_error(span, format!("invalid suffix `{suffix}` for this number")))
    }
}

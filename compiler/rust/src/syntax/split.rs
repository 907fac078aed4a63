//! Splits a file into items by its brackets and keywords alone. This runs on every keystroke, over the whole file.
//!
//! It reports no errors. Text that is no item becomes one of kind [`ItemKind::Other`], for the parser to complain about.
//! An item whose brackets do not match ends before the next line that starts an item, so that the rest of the file
//! keeps its meaning while someone types.

use std::ops::Range;

use super::Doc;
use crate::limits;

/// What an item is, by its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Function,
    ConstFunction,
    Const,
    Static,
    Alias,
    Use,
    /// `mod name;`
    FileModule,
    /// `mod name { .. }`
    InlineModule,
    /// `#![..]`
    Attribute,
    /// Anything under `#[cfg(test)]` or `#[test]`.
    Test,
    /// An item outside the subset, or no item at all. An empty one marks a doc comment that documents nothing.
    Other,
}

impl ItemKind {
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::ConstFunction)
    }
}

/// From where an item may be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Private,
    Super,
    Crate,
    Public,
}

/// An item and its place in the file.
#[derive(Debug)]
pub struct Piece<'text> {
    pub kind: ItemKind,
    /// Empty if the item has none.
    pub name: &'text str,
    pub visibility: Visibility,
    pub range: Range<usize>,
    /// The items inside this one, each with the offset of the `{` that holds it.
    pub nested: Vec<(usize, Piece<'text>)>,
}

/// The items of a file, in order.
pub fn split(text: &str) -> Vec<Piece<'_>> {
    let mut scanner = Scanner { text, bytes: text.as_bytes(), at: 0, open: Vec::new(), doc: None };
    if text.starts_with("#!") && !text[2..].trim_start().starts_with('[') {
        scanner.skip_line();
    }
    let (mut pieces, mut is_broken) = (Vec::<Piece<'_>>::new(), false);
    loop {
        scanner.doc = None;
        let is_at_end = scanner.skip_trivia().is_none();
        let is_at_start = || pieces.iter().all(|piece| piece.kind == ItemKind::Attribute);
        match scanner.doc {
            Some((Doc::Inner, at)) if !is_at_start() => pieces.push(Piece::other(at)),
            Some((Doc::Outer, at)) if is_at_end => pieces.push(Piece::other(at)),
            _ => {}
        }
        if is_at_end {
            return pieces;
        }
        let start = scanner.at;
        // After one unmatched bracket every item is bounded first, or each might scan to the end of the file.
        let bound = if is_broken { Scanner::end_by_lines(text, start) } else { text.len() };
        scanner.bytes = &text.as_bytes()[..bound];
        let piece = scanner.header().and_then(|piece| scanner.rest(piece));
        scanner.bytes = text.as_bytes();
        pieces.push(piece.unwrap_or_else(|| {
            is_broken = true;
            scanner.open.clear();
            scanner.at = start;
            let piece = scanner.header().unwrap_or(Piece::other(start));
            scanner.at = Scanner::end_by_lines(text, start);
            Piece { range: start..scanner.at, ..piece }
        }));
        // After one `}` too many, the rest of a function looks like text between items.
        if let [.., function, rest] = &mut pieces[..]
            && function.kind.is_function()
            && rest.kind == ItemKind::Other
            && text[rest.range.clone()].matches('}').count() > text[rest.range.clone()].matches('{').count()
        {
            function.range.end = rest.range.end;
            pieces.pop();
        }
    }
}

impl Piece<'_> {
    fn other(start: usize) -> Self {
        Self { kind: ItemKind::Other, name: "", visibility: Visibility::Private, range: start..start, nested: vec![] }
    }
}

struct Scanner<'text> {
    text: &'text str,
    /// The part of `text` that may be scanned.
    bytes: &'text [u8],
    at: usize,
    /// The offsets of the open brackets.
    open: Vec<usize>,
    /// The last doc comment that was skipped.
    doc: Option<(Doc, usize)>,
}

/// The bytes at which the scan of an item's body has something to do.
const STOPS: [bool; 256] = {
    let (mut stops, bytes, mut index) = ([false; 256], b"()[]{};\"'/\n", 0);
    while index < bytes.len() {
        stops[bytes[index] as usize] = true;
        index += 1;
    }
    stops
};

impl<'text> Scanner<'text> {
    /// Where the item at `start` ends, judging by indentation.
    fn end_by_lines(text: &'text str, start: usize) -> usize {
        let indentation = text[..start].bytes().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let mut scanner = Self { text, bytes: text.as_bytes(), at: start, open: Vec::new(), doc: None };
        if scanner.header().is_none() {
            scanner.at = start;
        }
        loop {
            scanner.skip_line();
            let end = scanner.at;
            let Some(line) = text.get(end + 1..) else { return text.len() };
            let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
            scanner.at = end + 1 + blanks;
            if blanks <= indentation && scanner.is_at_item() {
                return end;
            }
        }
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.bytes.get(self.at + ahead).copied()
    }

    fn skip_line(&mut self) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| byte != b'\n').count();
    }

    /// Skips blanks and comments, and gives the byte after them. An unterminated comment is left for the lexer.
    fn skip_trivia(&mut self) -> Option<u8> {
        loop {
            match self.peek(0)? {
                b' ' | b'\t'..=b'\r' => self.at += 1,
                b'/' if self.skip_comment() == Some(true) => {}
                byte => return Some(byte),
            }
        }
    }

    /// At a `/`: whether it started a comment, or `None` if that never ends.
    fn skip_comment(&mut self) -> Option<bool> {
        let start = self.at;
        match self.peek(1) {
            Some(b'/') => self.skip_line(),
            Some(b'*') => {
                let (mut at, mut depth) = (self.at + 2, 1);
                while depth > 0 {
                    match self.bytes.get(at..at + 2)? {
                        b"/*" => (at, depth) = (at + 2, depth + 1),
                        b"*/" => (at, depth) = (at + 2, depth - 1),
                        _ => at += 1,
                    }
                }
                self.at = at;
            }
            _ => return Some(false),
        }
        self.doc = Doc::of(&self.bytes[start..self.at]).map(|doc| (doc, start)).or(self.doc);
        Some(true)
    }

    fn skip_string(&mut self) -> Option<()> {
        let before = &self.bytes[..self.at];
        let hashes = before.iter().rev().take_while(|&&byte| byte == b'#').count();
        let is_raw = before[..before.len() - hashes].ends_with(b"r");
        loop {
            self.at += 1;
            match self.peek(0)? {
                b'\\' if !is_raw => self.at += 1,
                b'"' if !is_raw || (1..=hashes).all(|ahead| self.peek(ahead) == Some(b'#')) => break,
                _ => {}
            }
        }
        self.at += 1;
        Some(())
    }

    /// Skips a character literal as far as it could hide a bracket or quote, or the `'` of a label.
    fn skip_quote(&mut self) {
        let length = match (self.peek(1), self.peek(2), self.peek(3)) {
            (Some(b'\\'), _, Some(b'\'')) => 4,
            (_, Some(b'\''), _) => 3,
            (Some(b'\\' | 0x80..), ..) => {
                let rest = self.bytes[self.at + 1..].iter().take(12);
                let end = rest.take_while(|&&byte| !matches!(byte, b':' | b';' | b' ')).position(|&byte| byte == b'\'');
                end.map_or(1, |end| end + 2)
            }
            _ => 1,
        };
        self.at += length;
    }

    fn word(&mut self) -> &'text str {
        self.skip_trivia();
        if self.bytes[self.at..].starts_with(b"r#") {
            self.at += 2;
        }
        let start = self.at;
        let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || **byte >= 0x80;
        self.at += self.bytes[start..].iter().take_while(is_letter).count();
        &self.text[start..self.at]
    }

    /// At `[` or `(`: what stands inside it, up to its partner.
    fn enclosed(&mut self) -> Option<&'text str> {
        let (start, mut depth) = (self.at, 0);
        loop {
            match self.skip_trivia()? {
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth -= 1,
                b'{' | b'}' | b';' | b'/' | b'#' => return None,
                b'"' => {
                    self.skip_string()?;
                    continue;
                }
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return Some(&self.text[start + 1..self.at - 1]);
            }
        }
    }

    fn is_at_item(&mut self) -> bool {
        let start = self.at;
        let found = self.peek(0).is_some_and(|byte| b"#acefimpstu".contains(&byte)) && self.header().is_some();
        self.at = start;
        found
    }

    /// Reads an item as far as its name.
    fn header(&mut self) -> Option<Piece<'text>> {
        let mut piece = Piece::other(self.at);
        let mut is_test = false;
        while self.skip_trivia()? == b'#' {
            let is_inner = self.peek(1) == Some(b'!');
            self.at += 1 + usize::from(is_inner);
            (self.skip_trivia()? == b'[').then_some(())?;
            let attribute: String = self.enclosed()?.split_whitespace().collect();
            if is_inner {
                return Some(Piece { kind: ItemKind::Attribute, ..piece });
            }
            is_test |= matches!(&*attribute, "cfg(test)" | "test");
        }
        let mut keyword = self.word();
        if keyword == "pub" {
            piece.visibility = match self.skip_trivia()? {
                b'(' => match self.enclosed()?.trim() {
                    "crate" => Visibility::Crate,
                    "super" => Visibility::Super,
                    _ => Visibility::Private,
                },
                _ => Visibility::Public,
            };
            keyword = self.word();
        }
        (piece.kind, piece.name) = self.kind_and_name(keyword)?;
        if is_test {
            (piece.kind, piece.name) = (ItemKind::Test, "");
        }
        Some(piece)
    }

    fn kind_and_name(&mut self, mut keyword: &'text str) -> Option<(ItemKind, &'text str)> {
        let mut function = ItemKind::Function;
        let kind = loop {
            match keyword {
                "fn" => break function,
                "static" => break ItemKind::Static,
                "type" => break ItemKind::Alias,
                "mod" => break ItemKind::InlineModule,
                "struct" | "enum" | "trait" => break ItemKind::Other,
                "use" => return Some((ItemKind::Use, "")),
                "impl" => return Some((ItemKind::Other, "")),
                "macro_rules" if self.peek(0) == Some(b'!') => {
                    self.at += 1;
                    break ItemKind::Other;
                }
                "unsafe" | "async" => keyword = self.word(),
                "extern" => {
                    if self.skip_trivia()? == b'"' {
                        self.skip_string()?;
                    }
                    keyword = self.word();
                    if keyword != "fn" {
                        return Some((ItemKind::Other, ""));
                    }
                }
                "const" => match self.word() {
                    "" => return None,
                    next @ ("fn" | "unsafe" | "extern") => (function, keyword) = (ItemKind::ConstFunction, next),
                    name => return Some((ItemKind::Const, name)),
                },
                _ => return None,
            }
        };
        match (kind, self.word()) {
            (_, "") => None,
            (ItemKind::Static, "mut") => Some((ItemKind::Other, self.word())),
            (ItemKind::InlineModule, name) if self.skip_trivia() != Some(b'{') => Some((ItemKind::FileModule, name)),
            found => Some(found),
        }
    }

    /// Scans from the end of a header to the end of its item. `None` means that the brackets do not match.
    fn rest(&mut self, mut piece: Piece<'text>) -> Option<Piece<'text>> {
        use ItemKind::*;
        let outer = self.open.len();
        let ends_at_brace = !matches!(piece.kind, Const | Static | Alias | Use);
        let may_nest = !matches!(piece.kind, Use | Test | Other);
        while piece.kind != Attribute {
            self.at += self.bytes[self.at..].iter().take_while(|&&byte| !STOPS[byte as usize]).count();
            let is_outside = self.open.len() == outer;
            let byte = match self.peek(0) {
                None | Some(b'}') if is_outside => break,
                byte => byte?,
            };
            match byte {
                b'"' => self.skip_string()?,
                b'\'' => self.skip_quote(),
                b'/' if self.skip_comment()? => {}
                _ => self.at += 1,
            }
            match byte {
                b'(' | b'[' | b'{' if self.open.len() < limits::NESTING => self.open.push(self.at - 1),
                b'(' | b'[' | b'{' => return None,
                b')' | b']' | b'}' => {
                    let opener = self.open.pop().filter(|_| !is_outside)?;
                    matches!((self.bytes[opener], byte), (b'(', b')') | (b'[', b']') | (b'{', b'}')).then_some(())?;
                    if byte == b'}' && ends_at_brace && self.open.len() == outer {
                        break;
                    }
                }
                b';' if is_outside => break,
                // A forgotten `;` must not swallow the next item.
                b'\n' if is_outside && self.skip_trivia().is_some() && self.is_at_item() => break,
                _ => {}
            }
            if may_nest && matches!(byte, b'{' | b'}' | b';') {
                self.nested_items(&mut piece)?;
            }
        }
        piece.range.end = self.at;
        Some(piece)
    }

    /// Where a statement may start: takes the items that stand there.
    fn nested_items(&mut self, owner: &mut Piece<'text>) -> Option<()> {
        let Some(&brace) = self.open.last().filter(|&&at| self.bytes[at] == b'{') else { return Some(()) };
        while brace > owner.range.start && self.skip_trivia().is_some() && self.is_at_item() {
            let header = self.header()?;
            if header.kind != ItemKind::Attribute {
                owner.nested.push((brace, self.rest(header)?));
            }
        }
        Some(())
    }
}

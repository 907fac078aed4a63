//! Just enough of MLIR's lexical rules to find items and the names in them. MLIR's own parser does the rest.

use std::ops::Range;

use memchr::memmem::Finder;
use memchr::{memchr, memchr3};

/// The kinds of token that splitting tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `func.func`, `i32`, `42`.
    Word,
    /// A name with its sigil: `@f`, `@"f g"`, `#map`, `!type`, `%value`, `^block`.
    Name,
    String,
    /// `(`, `[`, `{` or `<`.
    Open,
    /// `)`, `]`, `}` or `>`.
    Close,
    Other,
}

/// A token of the text that was given to [`Lexer::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<u32> {
        self.start as u32..self.end() as u32
    }
}

/// The tokens of a text, without comments and white space. Any text has tokens.
#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut lexer = Self { text, at: 0 };
        if text.starts_with("#!") {
            lexer.advance_while(|byte| byte != b'\n');
        }
        lexer
    }

    /// The next token, without taking it.
    pub fn peek(&self) -> Option<Token<'t>> {
        self.clone().next()
    }

    /// Goes on to the brace that closes the one just taken, much faster than by tokens. Stays if there is none, or if
    /// `stop` comes first.
    pub fn skip_to_closing_brace(&mut self, stop: &Finder<'_>) {
        let limit = self.at + stop.find(&self.text.as_bytes()[self.at..]).unwrap_or(self.text.len() - self.at);
        let (mut ahead, mut depth) = (Self { text: &self.text[..limit], at: self.at }, 0);
        let mut next_slash = 0;
        loop {
            let bytes = ahead.text.as_bytes();
            if next_slash <= ahead.at {
                next_slash = memchr(b'/', &bytes[ahead.at..]).map_or(limit, |distance| ahead.at + distance);
            }
            let before_slash = &bytes[ahead.at..next_slash];
            ahead.at += memchr3(b'{', b'}', b'"', before_slash).unwrap_or(before_slash.len());
            match ahead.next().map(|token| token.text) {
                None => return,
                Some("{") => depth += 1,
                Some("}") if depth == 0 => return self.at = ahead.at - 1,
                Some("}") => depth -= 1,
                Some(_) => {}
            }
        }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn advance_while(&mut self, keep_going: impl Fn(u8) -> bool) {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|&byte| !keep_going(byte)).unwrap_or(rest.len());
    }

    /// Skips the rest of a string. One that is not closed ends with its line.
    fn skip_string(&mut self) {
        loop {
            self.advance_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            match (self.byte(0), self.byte(1)) {
                (b'\\', b'"' | b'\\') => self.at += 2,
                (b'\\', _) => self.at += 1,
                (b'"', _) => return self.at += 1,
                _ => return,
            }
        }
    }
}

fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.') || !byte.is_ascii()
}

impl<'t> Iterator for Lexer<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        self.advance_while(|byte| byte.is_ascii_whitespace());
        while (self.byte(0), self.byte(1)) == (b'/', b'/') {
            self.advance_while(|byte| byte != b'\n');
            self.advance_while(|byte| byte.is_ascii_whitespace());
        }
        let start = self.at;
        let first = *self.text.as_bytes().get(start)?;
        self.at += 1;
        let kind = match (first, self.byte(0)) {
            (b'"', _) => {
                self.skip_string();
                Kind::String
            }
            (b'@', b'"') => {
                self.at += 1;
                self.skip_string();
                Kind::Name
            }
            (b'%' | b'^', next) if !next.is_ascii_digit() => {
                self.advance_while(|byte| continues_word(byte) || byte == b'-');
                Kind::Name
            }
            (b'@' | b'#' | b'!' | b'%' | b'^', _) => {
                self.advance_while(continues_word);
                Kind::Name
            }
            (b'-', b'>') | (b'<', b'=') => {
                self.at += 1;
                Kind::Other
            }
            // In `check.bounds %i < %n` it is a comparison.
            (b'<', b' ') if self.byte(1) == b'%' => Kind::Other,
            (b'(' | b'[' | b'{' | b'<', _) => Kind::Open,
            (b')' | b']' | b'}' | b'>', _) => Kind::Close,
            _ if continues_word(first) => {
                self.advance_while(continues_word);
                Kind::Word
            }
            _ => Kind::Other,
        };
        Some(Token { kind, text: &self.text[start..self.at], start })
    }
}

/// How deeply brackets may nest. MLIR's parser, and most that follows it, recurses once per level.
pub const MAX_NESTING: usize = 512;

/// The brackets that are open at some point of a text.
#[derive(Default)]
pub struct Brackets(Vec<u8>);

impl Brackets {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Takes account of the next token. A `>` that closes nothing is a comparison.
    pub fn pass(&mut self, token: Token<'_>) {
        match (token.kind, token.text.as_bytes()[0]) {
            (Kind::Open, bracket) => self.0.push(bracket),
            (Kind::Close, b'>') => drop(self.0.pop_if(|open| *open == b'<')),
            (Kind::Close, _) => while self.0.pop() == Some(b'<') {},
            _ => {}
        }
    }
}

/// Whether `text` opens a bracket that it does not close.
pub fn is_unclosed(text: &str) -> bool {
    let mut brackets = Brackets::default();
    Lexer::new(text).for_each(|token| brackets.pass(token));
    brackets.depth() > 0
}

/// The offset of the first token of `text` that is nested deeper than [`MAX_NESTING`].
pub fn too_deep(text: &str) -> Option<usize> {
    let mut brackets = Brackets::default();
    // In an affine expression, each minus sign in a row is a level too.
    let mut signs = 0;
    Lexer::new(text).find_map(|token| {
        brackets.pass(token);
        signs = if token.text == "-" { signs + 1 } else { 0 };
        (brackets.depth() + signs > MAX_NESTING).then_some(token.start)
    })
}

/// The name that a symbol token such as `@f`, `@"f g"` or `"f"` spells.
pub fn symbol_name(token: &str) -> String {
    let name = token.strip_prefix('@').unwrap_or(token);
    let Some(quoted) = name.strip_prefix('"') else { return name.to_owned() };
    let mut rest = quoted.strip_suffix('"').unwrap_or(quoted).as_bytes();
    let mut bytes = Vec::new();
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', other, ..] => (*other, 2),
            [other, ..] => (*other, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

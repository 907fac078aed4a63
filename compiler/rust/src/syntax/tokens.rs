//! The tokens of one item, without anything that an edit to layout or comments could change.

use std::ops::Range;

use ra_ap_parser::{Edition, LexedStr};
use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

use super::{Error, Kind, Span, T, literal, syntax_error, template};

pub const EDITION: Edition = Edition::Edition2024;

/// The tokens of an item. Each item nested in it is one `;` with no text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tokens {
    text: String,
    tokens: Vec<Token>,
    pub errors: Vec<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Token {
    kind: Kind,
    /// Whether this character and the next form one operator.
    is_joint: bool,
    /// Where its text ends.
    end: u32,
}

impl Tokens {
    /// Lexes `source`, leaving out the `holes` where nested items stand.
    pub fn new(source: &str, holes: &[Range<u32>]) -> Self {
        let mut this = Self::default();
        let mut previous_end = usize::MAX;
        this.errors = lex(source, holes, |kind, range| {
            let text = &source[range.clone()];
            if let Some(previous) = this.tokens.last_mut().filter(|_| previous_end == range.start) {
                previous.is_joint = forms_operator(previous.kind, kind);
            }
            previous_end = range.end;
            match kind {
                Kind::IDENT if !text.is_ascii() => this.text.extend(text.trim_start_matches("r#").nfc()),
                Kind::IDENT => this.text.push_str(text.strip_prefix("r#").unwrap_or(text)),
                T![;] if text == ";" => this.text.push(';'),
                T![;] => {}
                _ => this.text.push_str(text),
            }
            this.tokens.push(Token { kind, is_joint: false, end: this.text.len() as u32 });
        });
        this
    }

    pub fn count(&self) -> u32 {
        self.tokens.len() as u32
    }

    /// [`Kind::EOF`] past the end.
    pub fn kind(&self, index: u32) -> Kind {
        self.tokens.get(index as usize).map_or(Kind::EOF, |token| token.kind)
    }

    /// The tokens that stand for nested items.
    pub fn holes(&self) -> impl Iterator<Item = u32> {
        (0..self.count()).filter(|&index| self.kind(index) == T![;] && self.text(Span::token(index)).is_empty())
    }

    /// For a module, in which no `;` may stand. Its nested items come last, so no other token moves.
    pub fn remove_holes(&mut self) {
        let holes: Vec<_> = self.holes().collect();
        let mut indices = 0..;
        self.tokens.retain(|_| indices.next().is_some_and(|index| holes.binary_search(&index).is_err()));
    }

    pub fn is_joint(&self, index: u32) -> bool {
        self.tokens[index as usize].is_joint
    }

    /// The text of the tokens, with nothing between them.
    pub fn text(&self, span: Span) -> &str {
        let end_of = |index: u32| self.tokens.get(index as usize).map_or(self.text.len(), |token| token.end as usize);
        &self.text[span.first.checked_sub(1).map_or(0, end_of)..end_of(span.last)]
    }

    /// Every word that could name an item, those inside format strings included.
    pub fn words(&self) -> Vec<SmolStr> {
        let mut words = Vec::new();
        for index in 0..self.count() {
            let text = self.text(Span::token(index));
            match self.kind(index) {
                Kind::IDENT => words.push(text.into()),
                Kind::STRING => {
                    words.extend(template::names(&literal::text_of(text).unwrap_or_default()).map(SmolStr::new))
                }
                _ => {}
            }
        }
        words
    }

    /// A function's tokens with an empty body.
    pub fn header(&self) -> Self {
        let mut depth = 0;
        let body = self.tokens.iter().position(|token| {
            depth +=
                i32::from(matches!(token.kind, T!['('] | T!['['])) - i32::from(matches!(token.kind, T![')'] | T![']']));
            token.kind == T!['{'] && depth == 0
        });
        let Some(body) = body else { return Self { errors: Vec::new(), ..self.clone() } };
        let end = self.tokens[body].end;
        let close = Token { kind: T!['}'], is_joint: false, end };
        let tokens = self.tokens[..=body].iter().copied().chain([close]).collect();
        Self { text: self.text[..end as usize].to_owned(), tokens, errors: Vec::new() }
    }
}

/// Where in `source` each of its [`Tokens`] stands.
pub fn token_ranges(source: &str, holes: &[Range<u32>]) -> Vec<Range<u32>> {
    let mut ranges = Vec::new();
    lex(source, holes, |_, range| ranges.push(range.start as u32..range.end as u32));
    ranges
}

pub const MISPLACED_DOC: &str = "a doc comment cannot stand here; a plain comment starts with `//`";

/// A doc comment is an attribute, of what follows it or of what holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doc {
    Outer,
    Inner,
}

impl Doc {
    pub fn of(comment: &[u8]) -> Option<Self> {
        match comment {
            [_, _, b'!', ..] => Some(Self::Inner),
            [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => None,
            [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => Some(Self::Outer),
            _ => None,
        }
    }

    /// Whether such an attribute can come after this token.
    pub fn may_follow(self, token: Kind) -> bool {
        matches!(token, T!['{'] | T![']'])
            || self == Self::Outer && matches!(token, Kind::EOF | T!['}'] | T![;] | T![,] | T!['('] | T!['['] | T![|])
    }
}

fn is_reserved(kind: Kind, text: &str) -> bool {
    match kind {
        Kind::IDENT => matches!(text, "r#self" | "r#Self" | "r#super" | "r#crate" | "r#_"),
        Kind::LIFETIME_IDENT => text != "'static" && Kind::from_keyword(&text[1..], EDITION).is_some(),
        _ => false,
    }
}

fn forms_operator(first: Kind, second: Kind) -> bool {
    match second {
        T![=] => matches!(
            first,
            T![=] | T![!] | T![<] | T![>] | T![+] | T![-] | T![*] | T![/] | T![%] | T![^] | T![&] | T![|] | T![.]
        ),
        T![>] => matches!(first, T![>] | T![-] | T![=]),
        T![<] | T![&] | T![|] | T![.] | T![:] => first == second,
        _ => false,
    }
}

fn lex(source: &str, holes: &[Range<u32>], mut sink: impl FnMut(Kind, Range<usize>)) -> Vec<Error> {
    let mut lexer = Lexer { sink: &mut sink, count: 0, recent: [Kind::EOF; 2], errors: Vec::new() };
    let mut start = 0;
    for hole in holes {
        lexer.stretch(source, start..hole.start as usize);
        lexer.emit(T![;], hole.start as usize..hole.end as usize);
        start = hole.end as usize;
    }
    lexer.stretch(source, start..source.len());
    lexer.errors
}

struct Lexer<'a> {
    sink: &'a mut dyn FnMut(Kind, Range<usize>),
    count: u32,
    recent: [Kind; 2],
    errors: Vec<Error>,
}

impl Lexer<'_> {
    fn emit(&mut self, kind: Kind, range: Range<usize>) {
        (self.sink)(kind, range);
        self.count += 1;
        self.recent = [self.recent[1], kind];
    }

    fn stretch(&mut self, source: &str, range: Range<usize>) {
        let lexed = LexedStr::new(EDITION, &source[range.clone()]);
        let mut after_doc_comment = false;
        for index in 0..lexed.len() {
            let (kind, text, start) = (lexed.kind(index), lexed.text(index), range.start + lexed.text_start(index));
            if let Some(message) = lexed.error(index) {
                self.error(message);
                self.emit(Kind::ERROR, start..start + text.len());
            } else if kind == Kind::COMMENT {
                let doc = Doc::of(text.as_bytes());
                after_doc_comment |= doc == Some(Doc::Outer);
                if doc.is_some_and(|doc| !doc.may_follow(self.recent[1])) {
                    self.error(MISPLACED_DOC);
                }
            } else if !kind.is_trivia() {
                let is_undocumentable = matches!(kind, T!['}'] | T![')'] | T![']'] | T![.] | T![else]);
                if std::mem::take(&mut after_doc_comment) && is_undocumentable {
                    self.error(MISPLACED_DOC);
                }
                if is_reserved(kind, text) {
                    self.error(&format!("`{text}` cannot be a name"));
                }
                self.token(kind, text, start);
            }
        }
    }

    fn token(&mut self, kind: Kind, text: &str, start: usize) {
        let end = start + text.len();
        let is_field = kind == Kind::FLOAT_NUMBER && self.recent[1] == T![.] && self.recent[0] != T![.];
        // In `pair.0.1` the lexer sees the number `0.1`.
        match text.find('.').filter(|_| is_field) {
            Some(dot) => {
                self.emit(Kind::INT_NUMBER, start..start + dot);
                self.emit(T![.], start + dot..start + dot + 1);
                if start + dot + 1 < end {
                    self.emit(Kind::INT_NUMBER, start + dot + 1..end);
                }
            }
            None => self.emit(if is_field { Kind::INT_NUMBER } else { kind }, start..end),
        }
    }

    /// Reports a fault at the next token.
    fn error(&mut self, message: &str) {
        let mut message = message.to_owned();
        message.get_mut(..1).map(str::make_ascii_lowercase);
        self.errors.push(syntax_error(Span::token(self.count), message));
    }
}

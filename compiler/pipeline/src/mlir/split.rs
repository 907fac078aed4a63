//! Splits an MLIR file into its items: aliases, and the ops directly inside its modules.
//!
//! An item runs until the next one starts. Outside all brackets, only the start of an item looks like `#name =`,
//! `!name =`, `dialect.op` or `"dialect.op"(`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::lexer::{Brackets, Kind, Lexer, Token, symbol_name};

/// The key of the `{-# ... #-}` section, which holds the data of `dense_resource` attributes.
pub const RESOURCES: &str = "{-#";

const FUNCTION: &str = "func.func";

static NEXT_FUNCTION: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(FUNCTION));

/// Where an item is, and what others call it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// `@symbol`, `#alias` or `!alias`. An item without a name has `?` and a number.
    pub key: String,
    pub range: Range<u32>,
    /// The token that names the item, or else its first.
    pub name: Range<u32>,
    /// Whether it is a function with a body.
    pub is_definition: bool,
}

/// The items of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub entries: Vec<Entry>,
    /// The file without its items: the `module` ops around them.
    pub skeleton: String,
    /// The first token of the last `module` op, where errors in the skeleton are shown.
    pub last_module: Range<u32>,
    /// The name of each item that repeats an earlier one, and the index of that one.
    pub duplicates: Vec<(Range<u32>, usize)>,
    by_key: FxHashMap<String, usize>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut splitter = Splitter { text, lexer: Lexer::new(text), outline: Self::default(), open_modules: 0 };
        splitter.split();
        splitter.outline
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.by_key.get(key).map(|&index| &self.entries[index])
    }
}

struct Splitter<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    outline: Outline,
    open_modules: usize,
}

impl<'t> Splitter<'t> {
    fn split(&mut self) {
        while let Some(first) = self.lexer.next() {
            match first.text {
                "module" | "builtin.module" | "\"builtin.module\"" => self.module_head(first),
                "}" if self.open_modules > 0 => self.module_tail(first),
                _ => self.item(first),
            }
        }
    }

    /// Takes all up to the brace that opens the module's body.
    fn module_head(&mut self, first: Token<'t>) {
        let (mut brackets, mut last) = (Brackets::default(), first);
        let depth_of_body = usize::from(first.kind == Kind::String);
        for token in self.lexer.by_ref() {
            let opens_body =
                token.text == "{" && brackets.depth() == depth_of_body && !matches!(last.text, "attributes" | "<");
            brackets.pass(token);
            last = token;
            if opens_body {
                break;
            }
        }
        self.open_modules += 1;
        self.outline.last_module = first.span();
        self.add_to_skeleton(first.start..last.end());
        if first.kind == Kind::String {
            self.outline.skeleton.push_str("^body:\n");
        }
    }

    /// Takes the closing brace and what follows it: a location, or the rest of the generic form.
    fn module_tail(&mut self, brace: Token<'t>) {
        self.open_modules -= 1;
        let end = self.take_rest(brace, |_| {}).end();
        self.add_to_skeleton(brace.start..end);
    }

    fn add_to_skeleton(&mut self, range: Range<usize>) {
        self.outline.skeleton.push_str(&self.text[range]);
        self.outline.skeleton.push('\n');
    }

    fn item(&mut self, first: Token<'t>) {
        let is_function = matches!(first.text.trim_matches('"'), "func.func" | "llvm.func");
        let mut name = (first.kind == Kind::Name && first.text.starts_with(['#', '!'])).then_some(first);
        let mut is_definition = false;
        let mut recent = [first.text; 2];
        let is_generic = first.kind == Kind::String;
        let last = self.take_rest(first, |(token, depth)| {
            if is_definition && name.is_some() {
                return;
            }
            let is_name = if is_generic {
                depth <= 2 && recent == ["sym_name", "="]
            } else {
                depth == 0 && token.text.starts_with('@')
            };
            if is_name && name.is_none() {
                name = Some(token);
            }
            is_definition |= is_function
                && if is_generic {
                    depth == 2 && recent == ["(", "{"] && token.text != "}"
                } else {
                    opens_body(token, depth, recent[1])
                };
            recent = [recent[1], token.text];
        });
        let key = match name {
            Some(name) if name == first => name.text.to_owned(),
            Some(name) => format!("@{}", symbol_name(name.text)),
            None if self.text[first.start..].starts_with(RESOURCES) => RESOURCES.to_owned(),
            None => String::new(),
        };
        let range = first.start as u32..last.end() as u32;
        self.add(Entry { key, range, name: name.unwrap_or(first).span(), is_definition });
    }

    fn add(&mut self, mut entry: Entry) {
        let Outline { entries, duplicates, by_key, .. } = &mut self.outline;
        if let Some(&earlier) = by_key.get(&entry.key) {
            return duplicates.push((entry.name, earlier));
        }
        if entry.key.is_empty() {
            entry.key = format!("?{}", entries.len());
            entry.is_definition = false;
        }
        by_key.insert(entry.key.clone(), entries.len());
        entries.push(entry);
    }

    /// Takes the tokens that belong with `first`, shows each with the depth before it, and returns the last.
    fn take_rest(&mut self, first: Token<'t>, mut visit: impl FnMut((Token<'t>, usize))) -> Token<'t> {
        let (mut brackets, mut last) = (Brackets::default(), first);
        brackets.pass(first);
        loop {
            let before = self.lexer.clone();
            let Some(token) = self.lexer.next() else { return last };
            let ends = if brackets.depth() == 0 { self.ends_item(token) } else { self.recovers(first, token) };
            if ends {
                self.lexer = before;
                return last;
            }
            visit((token, brackets.depth()));
            if first.text == FUNCTION && opens_body(token, brackets.depth(), last.text) {
                self.lexer.skip_to_closing_brace(&NEXT_FUNCTION);
            }
            brackets.pass(token);
            last = token;
        }
    }

    fn ends_item(&self, token: Token<'t>) -> bool {
        let next_is = |text| self.lexer.peek().is_some_and(|next| next.text == text);
        match token.kind {
            Kind::Word => {
                token.text == "module" || token.text.starts_with(char::is_alphabetic) && token.text.contains('.')
            }
            Kind::String => next_is("(") && token.text.contains('.'),
            Kind::Name => {
                token.text.starts_with(['#', '!'])
                    && !token.text.contains('.')
                    && next_is("=")
                    && self.starts_line(token)
            }
            Kind::Open => self.text[token.start..].starts_with(RESOURCES),
            Kind::Close => token.text == "}" && self.open_modules > 0,
            Kind::Other => false,
        }
    }

    /// Functions do not nest, so one that lacks a closing bracket spoils no other.
    fn recovers(&self, first: Token<'t>, token: Token<'t>) -> bool {
        token.text == FUNCTION && first.text == FUNCTION
    }

    fn starts_line(&self, token: Token<'t>) -> bool {
        self.text[..token.start].trim_end_matches([' ', '\t']).ends_with('\n')
    }
}

/// Whether `token`, at `depth` in a function in its own syntax, is the brace that opens the body.
pub fn opens_body(token: Token<'_>, depth: usize, previous: &str) -> bool {
    depth == 0 && token.text == "{" && previous != "attributes"
}

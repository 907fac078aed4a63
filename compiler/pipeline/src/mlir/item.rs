//! One item in a form that holds no position, and the small module in which MLIR parses it.
//!
//! An item is rewritten with one *word* to a line, a word being a run of tokens without a gap. Comments and layout are
//! gone, and the line that MLIR records for an op is the ordinal of its unresolved place.

use std::ops::Range;

use lathe_base::{Db, SourceFile};
use lathe_passes::upstream::C_INTERFACE;
use rustc_hash::FxHashSet;

use super::lexer::{Brackets, Kind, Lexer, MAX_NESTING, Token, symbol_name, too_deep};
use super::split::{RESOURCES, opens_body};
use super::{SKELETON, is_definition, outline, symbol_of};

/// The line of an item's first word. Line 1 holds all that the item refers to.
pub const FIRST_LINE: u32 = 2;

/// An item of a file, by its [key](super::split::Entry::key).
#[salsa::interned(debug)]
pub struct ItemId<'db> {
    #[returns(copy)]
    pub file: SourceFile,
    #[returns(deref)]
    pub key: String,
}

/// The item as it was written. This runs after each edit, and shields the queries below from most.
#[salsa::tracked(returns(ref))]
pub fn source<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Option<String> {
    let (file, key) = (item.file(db), item.key(db));
    if key == SKELETON {
        return Some(outline(db, file).skeleton.clone());
    }
    let range = &outline(db, file).get(key)?.range;
    Some(file.text(db)[range.start as usize..range.end as usize].to_owned())
}

/// Text without positions, and the keys of the items that it names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    pub text: String,
    references: Vec<String>,
}

impl Words {
    fn of(source: &str, separator: char) -> Self {
        let mut words = Self::default();
        let mut seen = FxHashSet::default();
        for (token, starts_word) in tokens(source) {
            if starts_word && !words.text.is_empty() {
                words.text.push(separator);
            }
            let reference = match token.kind {
                Kind::Name if token.text.starts_with('@') => Some(format!("@{}", symbol_name(token.text))),
                Kind::Name if token.text.starts_with(['#', '!']) && !token.text.contains('.') => {
                    Some(token.text.to_owned())
                }
                Kind::Word if token.text == "dense_resource" => Some(RESOURCES.to_owned()),
                _ => None,
            };
            words.references.extend(reference.filter(|key| seen.insert(key.clone())));
            words.text.push_str(token.text);
        }
        words
    }
}

/// Each token, and whether it starts a word. The name of an op always does.
fn tokens(source: &str) -> impl Iterator<Item = (Token<'_>, bool)> {
    let mut previous: Option<Token<'_>> = None;
    Lexer::new(source).map(move |token| {
        let may_be_op = matches!(token.kind, Kind::Word | Kind::String);
        let starts_word = previous
            .replace(token)
            .is_none_or(|last| last.end() < token.start || may_be_op && matches!(last.text, "=" | "{"));
        (token, starts_word)
    })
}

/// The token of `source` that MLIR found at `line` and `column`, or the nearest one before it.
pub fn token_at(source: &str, line: u32, column: u32) -> Range<u32> {
    let (mut current, mut word_start, mut found) = (FIRST_LINE - 1, 0, 0..0);
    for (token, starts_word) in tokens(source) {
        if starts_word {
            (current, word_start) = (current + 1, token.start);
        }
        if current > line || current == line && !starts_word && token.start - word_start >= column as usize {
            break;
        }
        found = token.span();
    }
    found
}

/// The line and column at which MLIR finds the token of `source` that starts at `offset`.
pub fn point_of(source: &str, offset: usize) -> (u32, u32) {
    let words = tokens(source).take_while(|(token, _)| token.start <= offset).filter(|&(_, starts_word)| starts_word);
    let (index, (first, _)) = words.enumerate().last().expect("the first token starts a word");
    (FIRST_LINE + index as u32, (offset - first.start) as u32 + 1)
}

/// The first token of each word of an item.
#[salsa::tracked(returns(deref))]
pub fn word_starts<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Vec<Range<u32>> {
    let source = source(db, item).as_deref().unwrap_or_default();
    tokens(source).filter(|&(_, starts_word)| starts_word).map(|(token, _)| token.span()).collect()
}

/// The whole item, a word to a line.
#[salsa::tracked(returns(ref))]
fn definition<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Words {
    Words::of(source(db, item).as_deref().unwrap_or_default(), '\n')
}

/// What another item needs of this one, on one line: all of it, or a function's signature.
#[salsa::tracked(returns(ref))]
pub fn interface<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Option<Words> {
    let source = source(db, item).as_deref()?;
    if too_deep(source).is_some() {
        return Some(Words::default());
    }
    // On a declaration, the attribute would say that the function is C's.
    let declared = is_definition(db, item).then(|| Some(declaration(source)?.replace(C_INTERFACE, "lathe.has_twin")));
    Some(Words::of(declared.flatten().as_deref().unwrap_or(source), ' '))
}

/// A function without its body, or `None` for any other item. A declaration cannot be public or internal.
fn declaration(source: &str) -> Option<String> {
    let mut lexer = Lexer::new(source);
    let op = lexer.next()?;
    let name = op.text.trim_matches('"');
    let visibility = match name {
        "func.func" => "private",
        "llvm.func" => "",
        _ => return None,
    };
    let (mut brackets, mut previous) = (Brackets::default(), op.text);
    let mut with_depth = lexer.map(|token| {
        let depth = brackets.depth();
        brackets.pass(token);
        (token, depth, std::mem::replace(&mut previous, token.text))
    });
    if op.kind == Kind::Word {
        let (symbol, ..) = with_depth.find(|(token, ..)| token.text.starts_with('@'))?;
        let (body, ..) = with_depth.find(|&(token, depth, previous)| opens_body(token, depth, previous))?;
        return Some(format!("{name} {visibility} {}", &source[symbol.start..body.start]));
    }
    let (properties, ..) =
        with_depth.find(|&(token, depth, previous)| (previous, token.text, depth) == ("<", "{", 1))?;
    let (body, ..) = with_depth.find(|&(token, depth, _)| (token.text, depth) == ("(", 0))?;
    let properties =
        source[properties.end()..body.start].replace("sym_visibility = \"public\"", "sym_visibility = \"private\"");
    let properties =
        properties.replace("linkage<internal>", "linkage<external>").replace("linkage<private>", "linkage<external>");
    let extra = if visibility.is_empty() || properties.contains("sym_visibility") {
        ""
    } else {
        "sym_visibility = \"private\", "
    };
    Some(format!("{}() <{{{extra}{properties} ({{}}) : () -> ()", op.text))
}

/// Why an item is not given to MLIR's parser.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TooDeep {
    Brackets,
    References,
}

/// A module that holds `item` from [`FIRST_LINE`] on, after all that it refers to.
pub fn module_text<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Result<String, TooDeep> {
    let own = definition(db, item);
    if too_deep(&own.text).is_some() {
        return Err(TooDeep::Brackets);
    }
    let mut prelude =
        Prelude { db, file: item.file(db), seen: [item.key(db)].into_iter().collect(), text: String::new() };
    prelude.add_references(own, 0)?;
    Ok(rename_reserved(db, item.file(db), format!("{}\n{}", prelude.text, own.text)))
}

/// Collects items, each after those that it names, since an alias must be defined before its use.
struct Prelude<'db> {
    db: &'db dyn Db,
    file: SourceFile,
    seen: FxHashSet<&'db str>,
    text: String,
}

impl<'db> Prelude<'db> {
    fn add_references(&mut self, words: &'db Words, depth: usize) -> Result<(), TooDeep> {
        if depth > MAX_NESTING {
            return Err(TooDeep::References);
        }
        for key in &words.references {
            if self.seen.insert(key)
                && let Some(referred) = interface(self.db, ItemId::new(self.db, self.file, key))
            {
                self.add_references(referred, depth + 1)?;
                self.text.push_str(&referred.text);
                self.text.push(' ');
            }
        }
        Ok(())
    }
}

/// Gives each function that has a reserved name its [symbol](symbol_of).
fn rename_reserved(db: &dyn Db, file: SourceFile, text: String) -> String {
    let (mut renamed, mut copied) = (String::new(), 0);
    let mut recent = [""; 2];
    for token in Lexer::new(&text) {
        if token.text.starts_with('@') || recent == ["sym_name", "="] {
            let name = symbol_name(token.text);
            let symbol = symbol_of(db, file, &name);
            if symbol != name {
                renamed.push_str(&text[copied..token.start]);
                renamed.push_str(&if token.kind == Kind::String {
                    format!("\"{symbol}\"")
                } else {
                    format!("@{symbol}")
                });
                copied = token.end();
            }
        }
        recent = [recent[1], token.text];
    }
    if copied == 0 { text } else { renamed + &text[copied..] }
}

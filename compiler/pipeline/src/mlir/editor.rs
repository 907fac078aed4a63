//! Answers an editor's questions about an MLIR file.

use lathe_base::{Completion, CompletionKind, Db, Function, Meaning, SourceFile, Span, Symbol, SymbolKind};
use lathe_ir::kit::unindented;
use lathe_ir::{Module, Op, Place, Type, Value};

use super::bindings::{Bindings, is_local};
use super::item::{ItemId, interface, module_text, point_of};
use super::lexer::{Kind, Lexer, Token, symbol_name};
use super::split::Entry;
use super::{outline, symbol_of, within};

/// The dialects of upstream MLIR whose names are offered. The ops of any other are, once its name has been typed.
const UPSTREAM: [&str; 11] =
    ["affine", "arith", "cf", "func", "index", "linalg", "llvm", "math", "memref", "scf", "vector"];

/// The most of an alias or global that a hover shows.
const SHOWN_CHARACTERS: usize = 500;

pub fn symbols(db: &dyn Db, file: SourceFile) -> Vec<Symbol<'_>> {
    let symbol = |entry: &Entry| {
        let kind = match entry.key.as_bytes()[0] {
            b'@' if entry.is_definition => {
                SymbolKind::Function(Function::new(db, file, symbol_of(db, file, &entry.key[1..])))
            }
            b'@' if is_function(db, file, entry) => SymbolKind::Declaration,
            b'@' => SymbolKind::Variable,
            b'#' => SymbolKind::Constant,
            b'!' => SymbolKind::Type,
            _ => return None,
        };
        let (span, name_span) = (Span::new(file, entry.range.clone()), Span::new(file, entry.name.clone()));
        Some(Symbol { name: entry.key.clone(), kind, span, name_span })
    };
    outline(db, file).entries.iter().filter_map(symbol).collect()
}

fn is_function(db: &dyn Db, file: SourceFile, entry: &Entry) -> bool {
    let first = Lexer::new(&file.text(db)[entry.range.start as usize..]).next();
    first.is_some_and(|op| op.text.trim_matches('"').ends_with(".func"))
}

/// The key of the item that a token such as `@f` or `#map` names.
fn item_key(token: Token<'_>) -> Option<String> {
    match token.text.as_bytes()[0] {
        b'@' => Some(format!("@{}", symbol_name(token.text))),
        b'#' | b'!' => Some(token.text.to_owned()),
        _ => None,
    }
}

/// The item that the cursor is in, and the token that it touches.
pub struct Cursor<'db> {
    db: &'db dyn Db,
    file: SourceFile,
    entry: &'db Entry,
    source: &'db str,
    tokens: Vec<Token<'db>>,
    at: usize,
}

impl<'db> Cursor<'db> {
    /// `None` unless the cursor touches a name or a word.
    pub fn new(db: &'db dyn Db, at: Span) -> Option<Self> {
        let entries = &outline(db, at.file).entries;
        let entry = entries[..entries.partition_point(|entry| entry.range.start <= at.start)].last()?;
        let source = &at.file.text(db)[Span::new(at.file, entry.range.clone()).range()];
        let (tokens, offset) = (Vec::from_iter(Lexer::new(source)), (at.start - entry.range.start) as usize);
        let is_touched = |token: &Token<'_>| {
            matches!(token.kind, Kind::Word | Kind::Name | Kind::String)
                && (token.start..=token.end()).contains(&offset)
        };
        let touched = tokens.iter().rposition(is_touched)?;
        Some(Self { db, file: at.file, entry, source, tokens, at: touched })
    }

    fn span(&self, token: usize) -> Span {
        within(self.file, self.entry, &self.tokens[token].span())
    }

    pub fn meaning(&self) -> Option<Meaning> {
        let (db, token) = (self.db, self.tokens[self.at]);
        let meaning = |code, doc, definition| Some(Meaning { span: self.span(self.at), code, doc, definition });
        if is_local(&token) {
            let definition = Bindings::of(&self.tokens).definition(self.at)?;
            let code = self.types_of(definition).map(|types| format!("{} : {types}", token.text));
            return meaning(code.unwrap_or_default(), String::new(), Some(self.span(definition)));
        }
        if let Some(entry) = item_key(token).and_then(|key| outline(db, self.file).get(&key)) {
            let text = &self.file.text(db)[Span::new(self.file, entry.range.clone()).range()];
            let declared = interface(db, ItemId::new(db, self.file, &entry.key)).as_ref()?.text.as_str();
            // The interface calls every function private.
            let is_private = Lexer::new(text).nth(1).is_some_and(|word| word.text == "private");
            let code = if is_private { declared.to_owned() } else { declared.replacen("func private ", "func ", 1) };
            let code = code.chars().take(SHOWN_CHARACTERS).collect();
            return meaning(code, String::new(), Some(Span::new(self.file, entry.name.clone())));
        }
        let (context, name) = (db.context(), token.text.trim_start_matches(['!', '"']).trim_end_matches('"'));
        let ops = context.dialects().iter().flat_map(|dialect| dialect.ops).map(|op| (op.name, op.doc));
        let types = context.dialects().iter().flat_map(|dialect| dialect.types).map(|ty| (ty.name, ty.doc));
        let doc = ops.chain(types).find(|&(known, _)| known == name).map(|(_, doc)| unindented(doc));
        let code = self.module().and_then(|module| self.op_at(&module, self.at).map(signature));
        if code.is_none() && doc.is_none() {
            None
        } else {
            meaning(code.unwrap_or_default(), doc.unwrap_or_default(), None)
        }
    }

    fn module(&self) -> Option<Module> {
        let text = module_text(self.db, ItemId::new(self.db, self.file, &self.entry.key)).ok()?;
        Module::parse_unverified(&self.db.context(), text.as_bytes(), "@").ok()
    }

    /// The location that MLIR gives to what starts with `token`.
    fn place(&self, token: usize) -> Option<Place> {
        let (line, column) = point_of(self.source, self.tokens.get(token)?.start);
        Some(Place { file: "@".to_owned(), line, column })
    }

    fn op_at<'ir>(&self, module: &'ir Module, token: usize) -> Option<Op<'ir>> {
        let place = self.place(token);
        module.op().walk().into_iter().find(|op| op.location().place() == place)
    }

    /// The types of the values that the token `definition` defines.
    fn types_of(&self, definition: usize) -> Option<String> {
        let (module, place) = (self.module()?, self.place(definition));
        let blocks = module.op().walk().into_iter().flat_map(Op::regions).flat_map(|region| region.blocks());
        if let Some(argument) = blocks.flat_map(|block| block.arguments()).find(|it| it.location().place() == place) {
            return Some(argument.ty().to_string());
        }
        // `%a, %b:2 = op` names the last results of `op`.
        let names = self.tokens[definition..].split(|token| token.text == "=").next()?;
        let count = |name: &[Token<'_>]| name.get(2).map_or(Some(1), |count| count.text.parse::<usize>().ok());
        let counts = names.split(|token| token.text == ",").map(count).collect::<Option<Vec<_>>>()?;
        let results = self.op_at(&module, definition + names.len() + 1)?.result_types();
        let first = results.len().checked_sub(counts.iter().fold(0, |sum: usize, &count| sum.saturating_add(count)))?;
        Some(listed(results[first..][..counts[0]].iter().copied()))
    }

    pub fn references(&self) -> Vec<Span> {
        let token = self.tokens[self.at];
        if is_local(&token) {
            let bindings = Bindings::of(&self.tokens);
            let mentions = bindings.definition(self.at).into_iter().flat_map(|found| bindings.mentions(found));
            return mentions.map(|mention| self.span(mention)).collect();
        }
        let Some(key) = item_key(token) else { return Vec::new() };
        let names = Lexer::new(self.file.text(self.db)).filter(|other| other.kind == Kind::Name);
        let mentions = names.filter(|&other| item_key(other).is_some_and(|other| other == key));
        mentions.map(|mention| Span::new(self.file, mention.span())).collect()
    }

    pub fn completions(&self) -> Vec<Completion> {
        let (db, typed) = (self.db, self.tokens[self.at].text);
        let (context, sigil) = (db.context(), typed.as_bytes()[0]);
        let mut found = Vec::new();
        let mut offer = |text: &str, kind, doc: &str| {
            found.push(Completion { text: text.to_owned(), kind, replaces: self.span(self.at), doc: unindented(doc) });
        };
        match (sigil, typed.split_once('.')) {
            (b'%' | b'^', _) => {
                for definition in Bindings::of(&self.tokens).open_at(self.at) {
                    let name = self.tokens[definition].text;
                    if name.as_bytes()[0] == sigil && definition != self.at && (sigil == b'^' || definition < self.at) {
                        offer(name, CompletionKind::Value, "");
                    }
                }
            }
            (b'@' | b'#' | b'!', _) => {
                for entry in outline(db, self.file).entries.iter().filter(|entry| entry.key.as_bytes()[0] == sigil) {
                    let name = &self.file.text(db)[Span::new(self.file, entry.name.clone()).range()];
                    let kind = if sigil == b'@' { CompletionKind::Function } else { CompletionKind::Type };
                    // In the generic form a symbol is defined by a plain string.
                    offer(&if name.starts_with('"') { format!("@{name}") } else { name.to_owned() }, kind, "");
                }
                for ty in context.dialects().iter().flat_map(|dialect| dialect.types).filter(|_| sigil == b'!') {
                    offer(&format!("!{}", ty.name), CompletionKind::Type, ty.doc);
                }
            }
            (b'"', _) => {}
            (_, Some((dialect, _))) => {
                let declared = || context.dialects().iter().flat_map(|dialect| dialect.ops);
                for name in context.ops_of(dialect) {
                    let doc = declared().find(|op| op.name == name).map_or("", |op| op.doc);
                    offer(&name, CompletionKind::Operation, doc);
                }
            }
            (_, None) => {
                let own = context.dialects().iter().map(|dialect| (dialect.name, dialect.doc));
                for (name, doc) in own.chain(UPSTREAM.map(|name| (name, ""))) {
                    offer(name, CompletionKind::Operation, doc);
                }
            }
        }
        found.sort_by(|a, b| a.text.cmp(&b.text));
        found.dedup();
        found
    }
}

/// As in `arith.addi : (i32, i32) -> i32`.
fn signature(op: Op<'_>) -> String {
    let (operands, results) = (listed(op.operands().into_iter().map(Value::ty)), listed(op.result_types()));
    let results = if op.result_count() == 1 { results } else { format!("({results})") };
    format!("{} : ({operands}) -> {results}", op.name())
}

fn listed<'ir>(types: impl IntoIterator<Item = Type<'ir>>) -> String {
    types.into_iter().map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
}

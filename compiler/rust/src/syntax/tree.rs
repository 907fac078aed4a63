//! The syntax tree of one item, from rust-analyzer's error-tolerant parser.

use ra_ap_parser::{Output, Step, TopEntryPoint};

use super::input::{check_depth, parser_input};
use super::{Error, Kind, Span, T, Tokens, syntax_error, too_deep};
use crate::limits;

/// A syntax tree, with tokens as its leaves.
pub struct Tree<'a> {
    tokens: &'a Tokens,
    /// In preorder.
    entries: Vec<Entry>,
    /// The first syntax error, since later ones mostly follow from it.
    pub error: Option<Error>,
}

struct Entry {
    kind: Kind,
    is_token: bool,
    span: Span,
    /// The index after its last descendant.
    end: u32,
}

impl<'a> Tree<'a> {
    pub fn parse(tokens: &'a Tokens) -> Self {
        let mut tree = Self { tokens, entries: Vec::new(), error: tokens.errors.first().cloned() };
        let built = check_depth(tokens).and_then(|()| {
            let (input, origins, bracket_error) = parser_input(tokens);
            tree.error = tree.error.take().or(bracket_error);
            tree.build(&TopEntryPoint::SourceFile.parse(&input), &origins)
        });
        if let Err(error) = built {
            tree.error = Some(error);
            tree.entries = vec![Entry { kind: Kind::SOURCE_FILE, is_token: false, span: Span::default(), end: 1 }];
        }
        tree
    }

    /// The item, if there is one.
    pub fn item(&self) -> Option<Node<'_>> {
        Node { tree: self, index: 0 }.children().next()
    }

    /// Every node and token.
    pub fn descendants(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len() as u32).map(|index| Node { tree: self, index })
    }

    fn build(&mut self, output: &Output, origins: &[u32]) -> Result<(), Error> {
        let origin = |at: usize| origins.get(at).or(origins.last()).copied().unwrap_or(0);
        let (mut open, mut at) = (Vec::new(), 0);
        for step in output.iter() {
            let index = self.entries.len();
            match step {
                Step::Token { kind, n_input_tokens } => {
                    let span = Span { first: origin(at), last: origin(at + usize::from(n_input_tokens) - 1) };
                    self.entries.push(Entry { kind, is_token: true, span, end: index as u32 + 1 });
                    at += usize::from(n_input_tokens);
                }
                Step::Enter { .. } if open.len() > limits::EXPRESSION_DEPTH => {
                    return Err(too_deep(Span::token(origin(at))));
                }
                Step::Enter { kind } => {
                    open.push(index);
                    self.entries.push(Entry { kind, is_token: false, span: Span::token(origin(at)), end: 0 });
                }
                Step::Exit => {
                    let entry = &mut self.entries[open.pop().expect("the parser closes only what it opened")];
                    entry.end = index as u32;
                    entry.span.last = origin(at.saturating_sub(1)).max(entry.span.first);
                }
                Step::Error { msg } if self.error.is_none() => {
                    self.error = Some(self.parse_error(msg, origin(at.saturating_sub(1)), origin(at)));
                }
                Step::Error { .. } => {}
                Step::FloatSplit { .. } => unreachable!("the lexer leaves no float after a dot"),
            }
        }
        Ok(())
    }

    /// The token of another language's syntax at which the parser stopped, and what Rust has for it.
    fn foreign_habit(&self, previous: u32, next: u32) -> Option<(u32, &'static str)> {
        let text = |index: u32| self.tokens.text(Span::token(index));
        Some(match (text(previous.saturating_sub(1)), text(previous), text(next)) {
            (_, "+", "+") | ("-", "-", _) => (previous, "write `+= 1` or `-= 1`"),
            (_, "?", _) => (previous, "write `if condition { a } else { b }`"),
            (_, "elif", _) => (previous, "write `else if`"),
            (_, _, "and" | "or") => (next, "write `&&` or `||`"),
            ("for", "(", "let" | "int") | ("(", "int", _) => (previous, "write `for i in 0..n`"),
            (_, "int" | "float" | "double" | "var", _) if self.tokens.kind(next) == Kind::IDENT => {
                (previous, "declare a variable with `let`")
            }
            _ => return None,
        })
    }

    fn parse_error(&self, message: &str, previous: u32, next: u32) -> Error {
        const NAMES: [(&str, &str); 14] = [
            ("SEMICOLON", "`;`"),
            ("COMMA", "`,`"),
            ("COLON", "`:`"),
            ("L_PAREN", "`(`"),
            ("R_PAREN", "`)`"),
            ("L_BRACK", "`[`"),
            ("R_BRACK", "`]`"),
            ("L_CURLY", "`{`"),
            ("R_CURLY", "`}`"),
            ("R_ANGLE", "`>`"),
            ("FAT_ARROW", "`=>`"),
            ("IN_KW", "`in`"),
            ("PIPE", "`|`"),
            ("EQ", "`=`"),
        ];
        let message = NAMES.iter().fold(message.to_owned(), |message, (name, shown)| message.replace(name, shown));
        if let Some((at, hint)) = self.foreign_habit(previous, next) {
            return syntax_error(Span::token(at), "this is not how Rust writes it").hint(hint);
        }
        if message.starts_with("expected `;`") {
            return Error::error("L0001", "expected `;`").label(Span::token(previous), "add `;` after this");
        }
        if message == "expected an item" && next > 0 && self.tokens.kind(previous) == T![']'] {
            return syntax_error(Span::token(previous), "expected an item after this attribute");
        }
        syntax_error(Span::token(next), message)
    }
}

/// A node or token of a [`Tree`]. In broken code any child may be missing.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn is_token(self) -> bool {
        self.entry().is_token
    }

    /// The text of its tokens, with nothing between them.
    pub fn text(self) -> &'a str {
        self.tree.tokens.text(self.span())
    }

    /// Whether this is the name in a macro call that was parsed as a function call.
    pub fn is_macro_name(self) -> bool {
        self.tree.tokens.kind(self.span().last + 1) == T![!]
    }

    /// The kind of the token before it.
    pub fn preceding(self) -> Kind {
        self.tree.tokens.kind(self.span().first.wrapping_sub(1))
    }

    /// The child nodes and tokens.
    pub fn parts(self) -> impl Iterator<Item = Node<'a>> {
        let within = move |index: u32| (index < self.entry().end).then_some(Node { tree: self.tree, index });
        std::iter::successors(within(self.index + 1), move |part| within(part.entry().end))
    }

    /// The child nodes, without attributes and labels.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        self.parts().filter(|part| !part.is_token() && !matches!(part.kind(), Kind::ATTR | Kind::LABEL))
    }

    pub fn child(self, index: usize) -> Option<Node<'a>> {
        self.children().nth(index)
    }

    /// The first child node or token of this kind.
    pub fn find(self, kind: Kind) -> Option<Node<'a>> {
        self.parts().find(|part| part.kind() == kind)
    }

    pub fn has(self, kind: Kind) -> bool {
        self.find(kind).is_some()
    }

    /// The first child node after the token of this kind.
    pub fn after(self, token: Kind) -> Option<Node<'a>> {
        self.parts().skip_while(|part| part.kind() != token).find(|part| !part.is_token())
    }

    /// The first token among its own parts, which is the operator of an expression that has one.
    pub fn operator(self) -> Option<Node<'a>> {
        self.parts().find(|part| part.is_token())
    }

    /// What is inside any parentheses.
    pub fn unwrapped(self) -> Node<'a> {
        let inner =
            |node: &Node<'a>| node.child(0).filter(|_| matches!(node.kind(), Kind::PAREN_EXPR | Kind::PAREN_PAT));
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The `PATH_SEGMENT`s of a `PATH`, from the left.
    pub fn segments(self) -> Vec<Node<'a>> {
        let paths = std::iter::successors(Some(self), |path| path.find(Kind::PATH));
        let mut segments: Vec<_> = paths.filter_map(|path| path.find(Kind::PATH_SEGMENT)).collect();
        segments.reverse();
        segments
    }
}

//! The syntax tree of one item, from rust-analyzer's error-tolerant parser.

use ra_ap_parser::{Input, Output, Step, TopEntryPoint};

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
        if message.starts_with("expected `;`") {
            return Error::error("L0001", "expected `;`").label(Span::token(previous), "add `;` after this");
        }
        if message == "expected an item" && next > 0 && self.tokens.kind(previous) == T![']'] {
            return syntax_error(Span::token(previous), "expected an item after this attribute");
        }
        syntax_error(Span::token(next), message)
    }
}

/// Refuses input on which the parser would recurse too deeply. Every token that can open a level counts, from the
/// last place where the parser must be back at the level of the enclosing bracket.
fn check_depth(tokens: &Tokens) -> Result<(), Error> {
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
fn parser_input(tokens: &Tokens) -> (Input, Vec<u32>, Option<Error>) {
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

//! Which definition each `%value` and `^block` of an item means.
//!
//! This goes by tokens alone, so it works on code that MLIR's parser rejects.

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token};

/// The local names of one item. All numbers are indices of its tokens.
pub struct Bindings {
    /// For each token that is a local name, its definition.
    definitions: Vec<Option<usize>>,
    /// Each definition, and the brace that ends its scope.
    scopes: Vec<(usize, usize)>,
}

impl Bindings {
    pub fn of(tokens: &[Token<'_>]) -> Self {
        let mut bindings = Self { definitions: vec![None; tokens.len()], scopes: Vec::new() };
        // The definitions of each name that are in scope, and where in `scopes` each open brace starts.
        let (mut visible, mut braces) = (FxHashMap::<&str, Vec<usize>>::default(), Vec::new());
        let (mut open, mut waiting) = (Vec::<usize>::new(), FxHashMap::<&str, Vec<usize>>::default());
        let (mut in_parameters, mut in_results) = (false, false);
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "{" => braces.push(open.len()),
                "}" => {
                    for scope in open.split_off(braces.pop().unwrap_or(open.len())) {
                        bindings.scopes[scope].1 = at;
                        visible.entry(tokens[bindings.scopes[scope].0].text).or_default().pop();
                    }
                }
                ":" if at > 0 && (tokens[at - 1].text == ")" || tokens[at - 1].text.starts_with('^')) => {
                    in_parameters = false;
                }
                _ => {}
            }
            if !is_local(token) {
                continue;
            }
            let is_definition = if token.text.starts_with('^') {
                in_parameters = is_label(&tokens[at..]);
                in_parameters
            } else {
                // A list of names is judged once, at its first.
                let continues_list = at >= 2 && tokens[at - 1].text == "," && is_local(&tokens[at - 2]);
                if !continues_list || at >= 3 && tokens[at - 3].text == "=" {
                    in_results = is_assigned(&tokens[at..]) && (at == 0 || tokens[at - 1].text != "=");
                }
                in_results || in_parameters || braces.is_empty()
            };
            if is_definition {
                open.push(bindings.scopes.len());
                bindings.scopes.push((at, tokens.len()));
                visible.entry(token.text).or_default().push(at);
                // A block or value may be used before the text defines it.
                for early in waiting.remove(token.text).unwrap_or_default() {
                    bindings.definitions[early] = Some(at);
                }
            }
            bindings.definitions[at] = visible.get(token.text).and_then(|found| found.last().copied());
            if bindings.definitions[at].is_none() {
                waiting.entry(token.text).or_default().push(at);
            }
        }
        bindings
    }

    pub fn definition(&self, token: usize) -> Option<usize> {
        self.definitions[token]
    }

    /// The tokens that mean `definition`, itself included.
    pub fn mentions(&self, definition: usize) -> impl Iterator<Item = usize> {
        (0..self.definitions.len()).filter(move |&token| self.definitions[token] == Some(definition))
    }

    /// The definitions whose scope has not ended at `token`. Some may come after it.
    pub fn open_at(&self, token: usize) -> impl Iterator<Item = usize> {
        self.scopes.iter().filter(move |&&(_, end)| token <= end).map(|&(definition, _)| definition)
    }
}

pub fn is_local(token: &Token<'_>) -> bool {
    token.kind == Kind::Name && token.text.starts_with(['%', '^'])
}

/// Whether the tokens start with `^name:` or `^name(...):`.
fn is_label(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    let after_arguments = tokens[1..].iter().find(|token| {
        let is_outside = depth == 0 && token.text != "(";
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        is_outside
    });
    after_arguments.is_some_and(|token| token.text == ":")
}

/// Whether the tokens start with `%a, %b:2 =`, `%i, %j) =` or `%i, %j) in`.
fn is_assigned(mut tokens: &[Token<'_>]) -> bool {
    loop {
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let length = if text(1) == ":" && text(2).parse::<u32>().is_ok() { 3 } else { 1 };
        match (text(length), text(length + 1)) {
            (",", next) if next.starts_with('%') => tokens = &tokens[length + 1..],
            ("=", _) | (")", "=" | "in") => return true,
            _ => return false,
        }
    }
}

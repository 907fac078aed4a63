//! Format strings, as `std::fmt` defines them.

/// A stretch of a format string.
pub enum Part<'a> {
    Text(String),
    Placeholder { argument: Argument<'a>, style: Style, width: Option<Count<'a>>, precision: Option<Count<'a>> },
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Position(usize),
    Name(&'a str),
}

/// A width or a precision.
pub enum Count<'a> {
    Fixed(u16),
    Argument(Argument<'a>),
}

/// How a value is written, apart from width and precision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub notation: Notation,
    /// A space if there is none.
    pub fill: Option<char>,
    pub align: Option<Align>,
    pub plus: bool,
    pub alternate: bool,
    pub zero: bool,
    /// Whether there is a `?`, which lets the notation apply to the scalars inside any value.
    pub debug: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Decimal,
    LowerHex,
    UpperHex,
    Octal,
    Binary,
    LowerExp,
    UpperExp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// Splits a format string, numbering its `{}`.
pub fn parse(template: &str) -> Result<Vec<Part<'_>>, String> {
    let mut parser = Parser { rest: template, next_position: 0 };
    let mut parts = Vec::new();
    while let Some(character) = parser.rest.chars().next() {
        parser.eat(character);
        match character {
            '{' if !parser.eat('{') => parts.push(parser.placeholder()?),
            '}' if !parser.eat('}') => return Err("unmatched `}`; write `}}` to print one".to_owned()),
            _ => match parts.last_mut() {
                Some(Part::Text(text)) => text.push(character),
                _ => parts.push(Part::Text(character.into())),
            },
        }
    }
    Ok(parts)
}

/// The names that a format string mentions.
pub fn names(template: &str) -> impl Iterator<Item = &str> {
    let counted = |count| if let Some(Count::Argument(argument)) = count { Some(argument) } else { None };
    let arguments = parse(template).into_iter().flatten().flat_map(move |part| match part {
        Part::Placeholder { argument, width, precision, .. } => [Some(argument), counted(width), counted(precision)],
        Part::Text(_) => [None; 3],
    });
    arguments.filter_map(|argument| if let Some(Argument::Name(name)) = argument { Some(name) } else { None })
}

struct Parser<'a> {
    rest: &'a str,
    next_position: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).inspect(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn next_argument(&mut self) -> Argument<'a> {
        self.next_position += 1;
        Argument::Position(self.next_position - 1)
    }

    fn argument(&mut self) -> Option<Argument<'a>> {
        match self.take(|c| c.is_ascii_digit()) {
            "" => {
                Some(self.take(|c| c.is_alphanumeric() || c == '_')).filter(|name| !name.is_empty()).map(Argument::Name)
            }
            digits => Some(Argument::Position(digits.parse().unwrap_or(usize::MAX))),
        }
    }

    fn count(&mut self) -> Result<Option<Count<'a>>, String> {
        let before = self.rest;
        Ok(match self.argument() {
            Some(argument) if self.eat('$') => Some(Count::Argument(argument)),
            Some(Argument::Position(count)) => {
                Some(Count::Fixed(count.try_into().map_err(|_| "a width or precision is at most 65535")?))
            }
            _ => {
                self.rest = before;
                None
            }
        })
    }

    fn placeholder(&mut self) -> Result<Part<'a>, String> {
        let argument = self.argument();
        let (mut style, mut width, mut precision) = (Style::default(), None, None);
        self.take(char::is_whitespace);
        if self.eat(':') {
            self.flags(&mut style);
            width = self.count()?;
            if self.eat('.') {
                precision = if self.eat('*') { Some(Count::Argument(self.next_argument())) } else { self.count()? };
            }
            let name = self.take(char::is_alphanumeric);
            style.debug = matches!(name, "" | "x" | "X") && self.eat('?');
            style.notation = match name {
                "" => Notation::Decimal,
                "x" => Notation::LowerHex,
                "X" => Notation::UpperHex,
                "o" => Notation::Octal,
                "b" => Notation::Binary,
                "e" => Notation::LowerExp,
                "E" => Notation::UpperExp,
                _ => return Err(format!("unknown format `{name}`; there are `?`, `x`, `X`, `o`, `b`, `e` and `E`")),
            };
            self.take(char::is_whitespace);
        }
        if !self.eat('}') {
            return Err("expected `}` after a name or position; write `{{` to print a `{`".to_owned());
        }
        Ok(Part::Placeholder { argument: argument.unwrap_or_else(|| self.next_argument()), style, width, precision })
    }

    fn flags(&mut self, style: &mut Style) {
        let mut ahead = self.rest.chars();
        if let (Some(fill), Some('<' | '^' | '>')) = (ahead.next(), ahead.next()) {
            style.fill = Some(fill);
            self.eat(fill);
        }
        let aligns = [('<', Align::Left), ('^', Align::Center), ('>', Align::Right)];
        style.align = aligns.into_iter().find(|&(sign, _)| self.eat(sign)).map(|(_, align)| align);
        style.plus = !self.eat('-') && self.eat('+');
        style.alternate = self.eat('#');
        style.zero = !self.rest.starts_with("0$") && self.eat('0');
    }
}

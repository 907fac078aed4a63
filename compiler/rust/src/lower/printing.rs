//! Printing: one call of the runtime for each piece of text and each scalar.

use lathe_dialects::interfaces::CheckKind;
use lathe_dialects::{Arith, Predicate, Sign};
use lathe_ir::Value;

use super::{Flow, Lowering, Values, sign_of};
use crate::body::{Count, ExprId, Format, Piece, Stream};
use crate::syntax::template::{Align, Notation, Style};
use crate::types::{Int, Ty};

/// A view of something to print, with its type.
pub type Argument<'t, 'ir> = (&'t Ty, Values<'ir>);

/// Where and how one argument is written.
#[derive(Clone, Copy)]
struct Pen<'ir> {
    stream: Value<'ir>,
    style: Style,
    width: Option<Value<'ir>>,
    precision: Option<Value<'ir>>,
    /// The number of tuples and lists around the value.
    depth: usize,
}

/// A style as the bits that `runtime/format.rs` names.
fn flags(style: Style, has_precision: bool) -> i128 {
    let switches = [
        style.align == Some(Align::Left),
        style.align == Some(Align::Center),
        style.align == Some(Align::Right),
        style.plus,
        style.alternate,
        style.zero,
        style.debug,
        has_precision,
        matches!(style.notation, Notation::UpperHex | Notation::UpperExp),
        matches!(style.notation, Notation::LowerExp | Notation::UpperExp),
    ];
    switches.into_iter().rfold(0, |higher, is_set| higher << 1 | i128::from(is_set))
}

impl<'a, 'ir> Lowering<'a, 'ir> {
    pub(super) fn print(&mut self, stream: Stream, format: &Format) -> Flow {
        let arguments = self.format_arguments(format)?;
        let stream =
            self.call_runtime(if stream == Stream::Output { "output" } else { "errors" }, &[], &Ty::Address)[0];
        self.write_pieces(stream, &format.pieces, &arguments);
        Ok(())
    }

    pub(super) fn format_arguments(&mut self, format: &Format) -> Flow<Vec<Argument<'a, 'ir>>> {
        let body = self.body;
        let evaluate = |&id: &ExprId| Ok((&body[id].ty, self.value(id)?));
        let arguments: Vec<_> = format.arguments.iter().map(evaluate).collect::<Flow<_>>()?;
        for piece in &format.pieces {
            let Piece::Value { width, precision, .. } = *piece else { continue };
            for count in [width, precision].into_iter().flatten() {
                let Count::Argument(index) = count else { continue };
                let fits = self.b.compare_with(Predicate::Ule, self.count(count, &arguments), u16::MAX.into());
                let site = body[format.arguments[index]].span.first;
                self.guard(fits, CheckKind::Assert, "Formatting argument out of range", &[], site);
            }
        }
        Ok(arguments)
    }

    fn count(&self, count: Count, arguments: &[Argument<'_, 'ir>]) -> Value<'ir> {
        match count {
            Count::Fixed(count) => self.b.size(count.into()),
            Count::Argument(index) => self.peeled(arguments[index].0, &arguments[index].1).1[0],
        }
    }

    pub(super) fn write_pieces(&mut self, stream: Value<'ir>, pieces: &[Piece], arguments: &[Argument<'_, 'ir>]) {
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => self.write_text(stream, text),
                Piece::Value { argument, style, width, precision } => {
                    let [width, precision] =
                        [width, precision].map(|count| count.map(|count| self.count(count, arguments)));
                    let (ty, view) = &arguments[argument];
                    self.write_value(Pen { stream, style, width, precision, depth: 0 }, ty, view);
                }
            }
        }
    }

    fn write_text(&mut self, stream: Value<'ir>, text: &str) {
        if !text.is_empty() {
            let [start, len] = self.text(text);
            self.call_runtime("write_text", &[stream, start, len], &Ty::unit());
        }
    }

    /// Calls a function that takes a stream, then `operands`, and then a `Spec`.
    fn write_styled(&mut self, function: &str, pen: Pen<'ir>, operands: &[Value<'ir>]) {
        let mut fill = [0; 4];
        pen.style.fill.unwrap_or(' ').encode_utf8(&mut fill);
        let words = [flags(pen.style, pen.precision.is_some()), u32::from_le_bytes(fill).into()];
        let words = words.map(|word| self.integer(Int::U32, word));
        let counts = [pen.width, pen.precision].map(|count| count.unwrap_or_else(|| self.b.size(0)));
        self.call_runtime(function, &[&[pen.stream], operands, &words, &counts].concat(), &Ty::unit());
    }

    fn write_value(&mut self, pen: Pen<'ir>, ty: &Ty, view: &[Value<'ir>]) {
        let (b, (ty, view)) = (self.b, self.peeled(ty, view));
        match ty {
            Ty::Int(int) => self.write_integer(pen, *int, view[0]),
            Ty::Float(float) => {
                let bits =
                    self.resize(Sign::Unsigned, self.reinterpret(view[0], self.ir().int_type(float.bits())), Int::U64);
                self.write_styled("write_float", pen, &[bits, b.bool(float.bits() == 32)]);
            }
            Ty::Bool => {
                let (yes, no) = (self.text("true"), self.text("false"));
                self.write_styled("write_word", pen, &[0, 1].map(|at| b.select(view[0], yes[at], no[at])));
            }
            Ty::Char if pen.style.debug => {
                _ = self.call_runtime("write_quoted_character", &[pen.stream, view[0]], &Ty::unit())
            }
            Ty::Char => self.write_styled("write_character", pen, &view),
            Ty::Str if pen.style.debug => {
                _ = self.call_runtime("write_quoted", &[pen.stream, view[0], view[1]], &Ty::unit())
            }
            Ty::Str => self.write_styled("write_word", pen, &view),
            Ty::Tuple(fields) if !fields.is_empty() => {
                self.write_text(pen.stream, "(");
                for (index, (ty, view)) in self.fields(fields, &view).into_iter().enumerate() {
                    self.write_part(pen, b.bool(index > 0), ty, view);
                }
                let is_single = fields.len() == 1 && !pen.style.alternate;
                self.write_text(pen.stream, &format!("{}{})", if is_single { "," } else { "" }, pen.last_break()));
            }
            Ty::Array(element, _) | Ty::Slice(element) | Ty::Vec(element) => {
                let elements = self.elements(ty, &view);
                self.write_text(pen.stream, "[");
                self.for_each_index(elements.len, |this, index| {
                    let is_later = this.b.compare_with(Predicate::Ne, index, 0);
                    this.write_part(pen, is_later, element, &this.load(elements.get(index), element));
                });
                if pen.style.alternate {
                    self.write_text_if(b.compare_with(Predicate::Ne, elements.len, 0), pen.stream, &pen.last_break());
                }
                self.write_text(pen.stream, "]");
            }
            _ => self.write_styled("write_word", pen, &self.text("()")),
        }
    }

    /// A field or element, with what separates it from the one before.
    fn write_part(&mut self, pen: Pen<'ir>, is_later: Value<'ir>, ty: &Ty, view: &[Value<'ir>]) {
        let pen = Pen { depth: pen.depth + 1, ..pen };
        self.write_text_if(is_later, pen.stream, if pen.style.alternate { "," } else { ", " });
        if pen.style.alternate {
            self.write_text(pen.stream, &pen.line_break());
        }
        self.write_value(pen, ty, view);
    }

    fn write_text_if(&mut self, condition: Value<'ir>, stream: Value<'ir>, text: &str) {
        _ = self.when(condition, &[], |this| {
            this.write_text(stream, text);
            Ok(())
        });
    }

    fn write_integer(&mut self, pen: Pen<'ir>, int: Int, value: Value<'ir>) {
        let radix = match pen.style.notation {
            Notation::LowerHex | Notation::UpperHex => 16,
            Notation::Octal => 8,
            Notation::Binary => 2,
            _ => 10,
        };
        // Other notations show the bits of a negative number.
        let int = if radix == 10 { int } else { int.unsigned() };
        let number = [self.resize(sign_of(int), value, Int::U64), self.b.bool(int.is_signed)];
        match pen.style.notation {
            Notation::LowerExp | Notation::UpperExp => self.write_styled("write_scientific", pen, &number),
            Notation::Decimal if pen.width.is_none() && !pen.style.plus => {
                self.call_runtime("write_decimal", &[pen.stream, number[0], number[1]], &Ty::unit());
            }
            _ => self.write_styled("write_integer", pen, &[number[0], number[1], self.integer(Int::U32, radix)]),
        }
    }
}

impl Pen<'_> {
    fn line_break(self) -> String {
        format!("\n{}", "    ".repeat(self.depth))
    }

    /// What follows the last part of a tuple or list.
    fn last_break(self) -> String {
        if self.style.alternate { format!(",{}", self.line_break()) } else { String::new() }
    }
}

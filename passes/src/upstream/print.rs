//! Turns `vector.print` of scalars and punctuation into calls. Upstream's passes have taken vectors apart before.

use lathe_dialects::mem::Constant;
use lathe_dialects::{Arith, Sign};
use lathe_ir::{Block, Builder, Message, Op};

use super::refusal;
use crate::lower::Symbols;

/// Lowers each `vector.print` of the module whose body this is.
pub fn lower_prints(body: Block) -> Result<(), Vec<Message>> {
    let prints: Vec<_> = body.parent().walk().into_iter().filter(|op| op.name() == "vector.print").collect();
    if prints.is_empty() {
        return Ok(());
    }
    let mut symbols = Symbols::new(body);
    prints.into_iter().try_for_each(|op| lower_print(op, &mut symbols))
}

fn lower_print<'ir>(op: Op<'ir>, symbols: &mut Symbols<'ir>) -> Result<(), Vec<Message>> {
    let (b, ir) = (Builder::before(op), op.ir());
    if let Some(&value) = op.operands().first() {
        let (ty, wide) = (value.ty(), ir.int_type(64));
        let (function, argument) = match (ty.int_bits(), ty.float_bits()) {
            (Some(bits @ ..=64), _) => {
                let signless = || b.value("builtin.unrealized_conversion_cast", &[value], ir.int_type(bits));
                let sign = if bits == 1 || ty.is_unsigned() { Sign::Unsigned } else { Sign::Signed };
                let function = if ty.is_index() || ty.is_unsigned() { "unsigned" } else { "signed" };
                (
                    function,
                    b.resize(sign, if ty.is_index() || ty == ir.int_type(bits) { value } else { signless() }, wide),
                )
            }
            (_, Some(64)) => ("float", value),
            (_, Some(16 | 32)) => ("float", b.value("arith.extf", &[value], ir.f64_type())),
            _ => return Err(refusal(op, &format!("cannot print a value of type {ty}"))),
        };
        symbols.call(b, &format!("lathe.print.{function}"), &[argument], &[]);
    }
    let punctuation = op.attr("punctuation").map(|it| it.to_string()).unwrap_or_default();
    let text: &[u8] = match op.attr("stringLiteral").and_then(|text| text.as_bytes()) {
        Some(text) => text,
        None if punctuation.contains("no_punctuation") => b"",
        None if punctuation.contains("comma") => b", ",
        None if punctuation.contains("open") => b"( ",
        None if punctuation.contains("close") => b" )",
        None => b"\n",
    };
    if !text.is_empty() {
        symbols.call(b, "lathe.print.text", &[Constant::build(b, &[text, &[0]].concat(), 1).start()], &[]);
    }
    op.erase();
    Ok(())
}

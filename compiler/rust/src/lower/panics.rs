//! Panics and assertions. An assertion whose message the runtime can put together from a few numbers becomes a guard.

use lathe_dialects::check::{Assert, Site};
use lathe_dialects::interfaces::CheckKind;
use lathe_ir::Value;

use super::control::conjuncts;
use super::printing::Argument;
use super::usage::is_inert;
use super::{Diverged, Flow, Lowering, known};
use crate::body::{ExprId, Format, Piece};
use crate::syntax::template::Style;
use crate::types::Ty;

/// The numbers that a guard's message can hold.
const GUARD_ARGUMENTS: usize = 3;

impl<'a, 'ir> Lowering<'a, 'ir> {
    pub(super) fn guard(&self, holds: Value<'ir>, kind: CheckKind, message: &str, arguments: &[Value<'ir>], site: u32) {
        if known(holds) != Some(1) {
            Assert::build(self.b, holds, arguments, kind, message, &self.site(site));
        }
    }

    pub(super) fn assert(&mut self, condition: ExprId, message: &'a Format, site: u32) -> Flow {
        let body = self.body;
        let is_early = message.arguments.iter().all(|&argument| is_inert(body, argument, self.options.overflow_checks));
        let types: Vec<_> = message.arguments.iter().map(|&argument| &body[argument].ty).collect();
        if !is_early || self.guard_message(&message.pieces, &types).is_none() {
            let holds = self.scalar(condition)?;
            return self.unless(holds, |this| this.panic(message, site));
        }
        conjuncts(body, condition).into_iter().try_for_each(|part| {
            let (holds, arguments) = (self.scalar(part)?, self.format_arguments(message)?);
            self.assert_with(holds, &message.pieces, &arguments, site)
        })
    }

    pub(super) fn assert_with(
        &mut self,
        holds: Value<'ir>,
        pieces: &[Piece],
        arguments: &[Argument<'_, 'ir>],
        site: u32,
    ) -> Flow {
        let types: Vec<_> = arguments.iter().map(|&(ty, _)| ty).collect();
        let Some((message, order)) = self.guard_message(pieces, &types) else {
            return self.unless(holds, |this| this.panic_with(pieces, arguments, site));
        };
        let number = |index: usize| self.peeled(arguments[index].0, &arguments[index].1).1[0];
        self.guard(holds, CheckKind::Assert, &message, &order.into_iter().map(number).collect::<Vec<_>>(), site);
        Ok(())
    }

    /// The message as a guard holds it, and the argument for each of its `{}`.
    fn guard_message(&self, pieces: &[Piece], types: &[&Ty]) -> Option<(String, Vec<usize>)> {
        let (mut message, mut order) = (String::new(), Vec::new());
        let fits = |ty: &Ty| matches!(ty.peeled(), Ty::Int(int) if !int.is_signed && int.bits <= self.pointer_bits());
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => message.push_str(&text.replace('{', "{{")),
                Piece::Value { argument, style, width: None, precision: None }
                    if fits(types[argument]) && (Style { debug: false, ..style }) == Style::default() =>
                {
                    message.push_str("{}");
                    order.push(argument);
                }
                _ => return None,
            }
        }
        (order.len() <= GUARD_ARGUMENTS).then_some((message, order))
    }

    pub(super) fn panic(&mut self, message: &'a Format, site: u32) -> Diverged {
        self.format_arguments(message).map_or(Diverged, |arguments| self.panic_with(&message.pieces, &arguments, site))
    }

    fn panic_with(&mut self, pieces: &[Piece], arguments: &[Argument<'_, 'ir>], site: u32) -> Diverged {
        let site = Site::build(self.b, &self.site(site)).record();
        let stream = self.call_runtime("begin_panic", &[site], &Ty::Address)[0];
        self.write_pieces(stream, pieces, arguments);
        self.call_runtime("end_panic", &[], &Ty::Never);
        self.unreachable()
    }
}

//! What goes wrong after the front end has accepted a function, and whose fault it is.

use std::cell::RefCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use lathe_base::{Diagnostic, Function};
use lathe_ir::Message;

use crate::database::{CompilerDb, front_end};
use crate::places::Resolver;

/// Why a program has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The input has errors.
    Input(Vec<Diagnostic>),
    /// The compiler has one.
    Internal(Fault),
}

/// A step of the compiler that did not finish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The pass or phase, and the function that it worked on.
    activity: String,
    messages: Vec<Message>,
    /// Whether the step turned its input down, as opposed to breaking.
    is_refusal: bool,
}

impl Fault {
    /// A step that broke, with what it said.
    pub(crate) fn broke(activity: impl Into<String>, message: impl Into<String>) -> Self {
        Self { activity: activity.into(), messages: vec![Message::error(message)], is_refusal: false }
    }

    /// The failure of a program in whose `function` this happened. A refusal is the input's fault only in a language
    /// that can hold any IR.
    pub(crate) fn blame(&self, db: &dyn CompilerDb, function: Function<'_>) -> Failure {
        let root = function.root(db);
        if !self.is_refusal || !front_end(db, root).holds_any_ir() {
            return Failure::Internal(self.clone());
        }
        let resolver = Resolver::new(db, root);
        let diagnostics = self.messages.iter().map(|message| {
            let span = message.place.as_ref().and_then(|place| resolver.span(place));
            Diagnostic::error("L0210", format!("cannot compile this: {}", message.text))
                .label(span.unwrap_or_else(|| front_end(db, root).locate(db, function, 0)), "")
                .hint(format!("it was refused {}", self.activity))
        });
        Failure::Input(diagnostics.collect())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.activity)?;
        self.messages.iter().try_for_each(|message| write!(f, " {message}"))
    }
}

/// How a step can end badly.
pub(crate) enum Setback {
    /// It cannot handle its input.
    Refused(Vec<Message>),
    /// It made something invalid, or failed for no fault of its input.
    Broke(Vec<Message>),
}

impl From<String> for Setback {
    fn from(message: String) -> Self {
        Self::Broke(vec![Message::error(message)])
    }
}

thread_local! {
    static ACTIVITY: RefCell<String> = const { RefCell::new(String::new()) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The step and function that this thread is working on, as in "in `inline`, on function `f`". May be empty.
pub fn activity() -> String {
    ACTIVITY.with_borrow(Clone::clone)
}

/// Keeps panics inside the compiler's steps off standard error: each becomes a [`Fault`] that says where it happened.
/// Any other panic is given to `report`.
pub fn record_panics(report: fn(&str)) {
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|place| format!(" ({place})")).unwrap_or_default();
        let mut text = format!("{}{place}", panic.payload_as_str().unwrap_or("a panic"));
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            text = format!("{text}\n{backtrace}");
        }
        if activity().is_empty() { report(&text) } else { LAST_PANIC.set(Some(text)) }
    }));
}

/// What [`attempt`] takes for a step that is not about one function.
pub(crate) const WHOLE_PROGRAM: &str = "";

/// Runs `work`, and turns a panic into a fault of `step`. Salsa's cancellation passes through.
pub fn contain<T>(step: &str, work: impl FnOnce() -> T) -> Result<T, Fault> {
    attempt(step, WHOLE_PROGRAM, || Ok(work()))
}

/// Runs one step on the function `symbol`, and turns a setback or a panic into a fault that names both.
pub(crate) fn attempt<T>(step: &str, symbol: &str, work: impl FnOnce() -> Result<T, Setback>) -> Result<T, Fault> {
    let activity =
        if symbol == WHOLE_PROGRAM { format!("in `{step}`") } else { format!("in `{step}`, on function `{symbol}`") };
    let outer = ACTIVITY.replace(activity);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let activity = ACTIVITY.replace(outer);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(Setback::Refused(messages))) => Err(Fault { activity, messages, is_refusal: true }),
        Ok(Err(Setback::Broke(messages))) => Err(Fault { activity, messages, is_refusal: false }),
        Err(payload) if payload.is::<salsa::Cancelled>() => panic::resume_unwind(payload),
        Err(payload) => {
            let said = || {
                payload
                    .downcast_ref::<String>()
                    .cloned()
                    .or(payload.downcast_ref::<&str>().map(|&text| text.to_owned()))
            };
            Err(Fault::broke(activity, LAST_PANIC.take().or_else(said).unwrap_or_default()))
        }
    }
}

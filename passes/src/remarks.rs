//! What the passes did to each check and loop, for `lathe explain`.

use lathe_dialects::interfaces::CheckKind;
use lathe_ir::{Op, Place};

/// What became of a check, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fate {
    /// It is gone.
    Proved,
    /// It is tested before the loop that it was in.
    Hoisted,
    /// It is gone from the main part of a split loop.
    Split,
    /// It stays.
    Kept,
}

impl Fate {
    /// The word that users see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Hoisted => "hoisted",
            Self::Split => "split",
            Self::Kept => "kept",
        }
    }
}

/// One thing that a pass did or refused to do.
///
/// Inlining can copy a check, so a place may have several remarks. In a text, `{file:line:column}` stands for the
/// source expression at that place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Remark {
    /// The fate of one guard. Guards in a fallback have none.
    Check {
        /// The guard's site.
        place: Option<Place>,
        /// What it protects against.
        kind: CheckKind,
        /// How many loops were around it.
        loop_depth: u32,
        /// What became of it.
        fate: Fate,
        /// Why, in the user's terms.
        reason: String,
        /// For a kept check, what would remove it.
        advice: Option<String>,
    },
    /// A transform of one loop, or the refusal of one.
    Loop {
        /// The loop's location.
        place: Option<Place>,
        /// The transform's name, such as `rotate`.
        transform: &'static str,
        /// Whether it was done.
        applied: bool,
        /// What was done, or why not.
        detail: String,
    },
}

impl Remark {
    /// Says that `transform` was done to the loop that `op` is, or is a branch of.
    pub fn applied(op: Op, transform: &'static str, detail: impl Into<String>) -> Self {
        Self::Loop { place: op.location().place(), transform, applied: true, detail: detail.into() }
    }

    /// Says why `transform` was not done to the loop that `op` is, or is a branch of.
    pub fn refused(op: Op, transform: &'static str, why: impl Into<String>) -> Self {
        Self::Loop { place: op.location().place(), transform, applied: false, detail: why.into() }
    }
}

impl std::fmt::Display for Remark {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Self::Check { place, .. } | Self::Loop { place, .. }) = self;
        if let Some(place) = place {
            write!(f, "{place}: ")?;
        }
        match self {
            Self::Check { kind, fate, reason, .. } => write!(f, "{} check {}: {reason}", kind.keyword(), fate.name()),
            Self::Loop { transform, applied: true, detail, .. } => write!(f, "{transform}: {detail}"),
            Self::Loop { transform, detail, .. } => write!(f, "no {transform}: {detail}"),
        }
    }
}

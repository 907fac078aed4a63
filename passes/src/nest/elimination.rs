//! Fourier-Motzkin elimination: what a system of inequalities demands of the atoms that are no variables.
//!
//! Every step keeps what is necessary for the system to have a solution in integers, and may lose some of it.

use crate::analysis::poly::{Atom, Poly, gcd};

/// `poly >= 0`, or `poly = 0` among equations.
#[derive(Clone, PartialEq, Eq)]
pub struct Constraint {
    pub poly: Poly,
    /// Whether it follows from one that the caller has marked.
    pub is_marked: bool,
}

impl From<Poly> for Constraint {
    fn from(poly: Poly) -> Self {
        Self { poly, is_marked: false }
    }
}

fn coefficient(poly: &Poly, variable: Atom) -> i128 {
    poly.split(variable).0.constant()
}

/// Whether each variable has a constant coefficient.
pub fn is_linear(poly: &Poly, is_variable: &impl Fn(Atom) -> bool) -> bool {
    !poly.is_lost() && poly.terms().iter().all(|term| term.0.degree() == 1 || !term.0.atoms().any(is_variable))
}

/// A positive multiple of `target`, plus the multiple of `other` that rids it of `variable`.
pub fn cancel(target: &Constraint, other: &Constraint, variable: Atom) -> Constraint {
    let (own, theirs) = (coefficient(&target.poly, variable), coefficient(&other.poly, variable));
    if own == 0 {
        return target.clone();
    }
    let common = gcd(own, theirs) * theirs.signum();
    let poly = &target.poly * (theirs / common) - &other.poly * (own / common);
    Constraint { poly, is_marked: target.is_marked || other.is_marked }
}

/// Inequalities without variables that hold if the linear `system` has a solution.
pub fn eliminate(mut system: Vec<Constraint>, is_variable: &impl Fn(Atom) -> bool) -> Vec<Constraint> {
    const MOST_CONSTRAINTS: usize = 64;
    loop {
        let mut kept: Vec<Constraint> = Vec::new();
        for Constraint { poly, is_marked } in system {
            let poly = poly.tightened();
            match kept.iter_mut().find(|it| it.poly.terms() == poly.terms()) {
                _ if poly.is_lost() || poly.as_constant() >= Some(0) => {}
                Some(other) if poly.constant() < other.poly.constant() => *other = Constraint { poly, is_marked },
                Some(_) => {}
                None => kept.push(Constraint { poly, is_marked }),
            }
        }
        kept.truncate(MOST_CONSTRAINTS);
        let bounds = |variable, sign| kept.iter().filter(move |it| coefficient(&it.poly, variable).signum() == sign);
        let variables = kept.iter().flat_map(|it| it.poly.atoms()).filter(|&atom| is_variable(atom));
        let Some(variable) = variables.min_by_key(|&it| bounds(it, 1).count() * bounds(it, -1).count()) else {
            return kept;
        };
        let pairs =
            bounds(variable, 1).flat_map(|low| bounds(variable, -1).map(move |high| cancel(low, high, variable)));
        system = bounds(variable, 0).cloned().chain(pairs).collect();
    }
}

//! Polynomials over the exact integers.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::SmallVec;

/// A variable. What it stands for is known to the prover that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub(crate) u32);

/// A product of up to four atoms, in falling order and padded with zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial([u32; 4]);

impl Monomial {
    /// The factors, a repeated one as often as it occurs.
    pub fn atoms(self) -> impl Iterator<Item = Atom> {
        self.0.into_iter().take_while(|&id| id != 0).map(Atom)
    }

    /// The number of factors.
    pub fn degree(self) -> usize {
        self.atoms().count()
    }

    /// This without one factor `atom`, if it has one.
    pub fn without(mut self, atom: Atom) -> Option<Self> {
        let at = self.0.iter().position(|&id| id == atom.0)?;
        self.0.copy_within(at + 1.., at);
        self.0[3] = 0;
        Some(self)
    }

    fn over(self, divisor: Self) -> Option<Self> {
        divisor.atoms().try_fold(self, Self::without)
    }

    fn times(mut self, other: Self) -> Option<Self> {
        let (own, more) = (self.degree(), other.degree());
        self.0.get_mut(own..own + more)?.copy_from_slice(&other.0[..more]);
        self.0.sort_unstable_by(|a, b| b.cmp(a));
        Some(self)
    }
}

/// A sum of monomials with coefficients.
///
/// A result whose degree, length or coefficients grow too large is *lost*, and so is all that is computed from it.
/// Nothing can be shown about a lost polynomial.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Poly {
    /// In falling order of monomials, without the constant and without zeros.
    terms: SmallVec<[(Monomial, i128); 3]>,
    constant: i128,
    is_lost: bool,
}

const MOST_TERMS: usize = 32;
const GREATEST_COEFFICIENT: u128 = 1 << 100;

impl From<i128> for Poly {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Self {
        Self::term(Monomial([atom.0, 0, 0, 0]), 1)
    }
}

impl Poly {
    fn lost() -> Self {
        Self { is_lost: true, ..Self::default() }
    }

    /// One monomial with its coefficient.
    pub fn term(monomial: Monomial, coefficient: i128) -> Self {
        let mut poly = Self::default();
        poly.add_term(Some(monomial), Some(coefficient));
        poly
    }

    fn add_term(&mut self, monomial: Option<Monomial>, coefficient: Option<i128>) {
        let fits = |value: &i128| value.unsigned_abs() <= GREATEST_COEFFICIENT;
        let (Some(monomial), Some(coefficient)) = (monomial, coefficient.filter(fits)) else {
            return *self = Self::lost();
        };
        if self.is_lost || coefficient == 0 {
        } else if monomial == Monomial::default() {
            self.constant += coefficient;
        } else {
            match self.terms.binary_search_by(|term| monomial.cmp(&term.0)) {
                Ok(at) if self.terms[at].1 == -coefficient => drop(self.terms.remove(at)),
                Ok(at) => self.terms[at].1 += coefficient,
                Err(_) if self.terms.len() == MOST_TERMS => *self = Self::lost(),
                Err(at) => self.terms.insert(at, (monomial, coefficient)),
            }
        }
    }

    fn all_terms(&self) -> impl Iterator<Item = (Monomial, i128)> {
        self.terms.iter().copied().chain([(Monomial::default(), self.constant)])
    }

    /// Whether the value is unknown.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    /// The terms that are not constant.
    pub fn terms(&self) -> &[(Monomial, i128)] {
        &self.terms
    }

    /// The constant term.
    pub fn constant(&self) -> i128 {
        self.constant
    }

    /// The value, if there is no atom.
    pub fn as_constant(&self) -> Option<i128> {
        (self.terms.is_empty() && !self.is_lost).then_some(self.constant)
    }

    /// Whether this is the constant 0.
    pub fn is_zero(&self) -> bool {
        self.as_constant() == Some(0)
    }

    /// Every atom, some more than once.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().flat_map(|term| term.0.atoms())
    }

    /// Whether `atom` occurs.
    pub fn has(&self, atom: Atom) -> bool {
        self.terms.iter().any(|term| term.0.0.contains(&atom.0))
    }

    /// The sign of the leading coefficient, which is the sign of the value when all atoms are large and alike.
    pub fn likely_sign(&self) -> i128 {
        let leading = self.terms.iter().rev().max_by_key(|term| term.0.degree());
        leading.map_or(self.constant, |term| term.1).signum()
    }

    /// `(a, b)` with `self = a * atom + b` and no `atom` in `b`.
    pub fn split(&self, atom: Atom) -> (Self, Self) {
        let empty = Self { is_lost: self.is_lost, ..Self::default() };
        let (mut factor, mut rest) = (empty.clone(), empty);
        for (monomial, coefficient) in self.all_terms() {
            match monomial.without(atom) {
                Some(others) => factor.add_term(Some(others), Some(coefficient)),
                None => rest.add_term(Some(monomial), Some(coefficient)),
            }
        }
        (factor, rest)
    }

    /// This with every atom for which `replace` gives something replaced by that, all at once.
    pub fn substitute(&self, mut replace: impl FnMut(Atom) -> Option<Self>) -> Self {
        let start = Self { is_lost: self.is_lost, ..Self::default() };
        self.all_terms().fold(start, |sum, (monomial, coefficient)| {
            let factors = monomial.atoms().map(|atom| replace(atom).unwrap_or_else(|| atom.into()));
            sum + factors.fold(Self::from(coefficient), |product, factor| product * factor)
        })
    }

    /// This with `value` in place of `atom`.
    pub fn with(&self, atom: Atom, value: &Self) -> Self {
        self.substitute(|it| (it == atom).then(|| value.clone()))
    }

    /// `(q, r)` with `self = q * divisor + r`, where `r` has no multiple of the divisor's leading term.
    pub fn divide(&self, divisor: &Self) -> (Self, Self) {
        let (mut quotient, mut rest) = (Self::default(), self.clone());
        let leading = divisor.all_terms().filter(|term| term.1 != 0).max_by_key(|term| (term.0.degree(), term.0));
        let Some((leading, scale)) = leading else { return (quotient, rest) };
        for _ in 0..MOST_TERMS {
            let multiples = rest.all_terms().filter(|term| term.1 != 0 && term.1 % scale == 0);
            let mut parts = multiples.filter_map(|term| Some(Self::term(term.0.over(leading)?, term.1 / scale)));
            let Some(part) = parts.next() else { break };
            drop(parts);
            rest = rest - &part * divisor;
            quotient = quotient + part;
        }
        (quotient, rest)
    }

    /// The greatest number that divides every coefficient but the constant, or 0 if there is none.
    pub fn content(&self) -> i128 {
        self.terms.iter().fold(0, |divisor, term| if divisor == 1 { 1 } else { gcd(divisor, term.1) })
    }

    /// The polynomial with the smallest coefficients that is negative for the same integers as this.
    pub fn tightened(mut self) -> Self {
        let content = self.content();
        if content > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= content);
            self.constant = self.constant.div_euclid(content);
        }
        self
    }

    fn plus_multiple(mut self, other: &Self, factor: i128) -> Self {
        if other.is_lost {
            return Self::lost();
        }
        other.all_terms().for_each(|term| self.add_term(Some(term.0), term.1.checked_mul(factor)));
        self
    }

    fn product(&self, other: &Self) -> Self {
        let mut product = Self { is_lost: self.is_lost || other.is_lost, ..Self::default() };
        for (a, b) in self.all_terms().flat_map(|a| other.all_terms().map(move |b| (a, b))) {
            product.add_term(a.0.times(b.0), a.1.checked_mul(b.1));
        }
        product
    }
}

/// The greatest common divisor, which is not negative.
pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

macro_rules! operators {
    ($($operator:ident::$method:ident => |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator<&Poly> for Poly {
            type Output = Poly;
            fn $method(self, $b: &Poly) -> Poly {
                let $a = self;
                $result
            }
        }
        operators!(@forward $operator::$method: Poly, Poly => |a, b| a, &b);
        operators!(@forward $operator::$method: Poly, i128 => |a, b| a, &Poly::from(b));
        operators!(@forward $operator::$method: &Poly, Poly => |a, b| a.clone(), &b);
        operators!(@forward $operator::$method: &Poly, &Poly => |a, b| a.clone(), b);
        operators!(@forward $operator::$method: &Poly, i128 => |a, b| a.clone(), &Poly::from(b));
    )*};
    (@forward $operator:ident::$method:ident: $left:ty, $right:ty => |$a:ident, $b:ident| $x:expr, $y:expr) => {
        impl $operator<$right> for $left {
            type Output = Poly;
            fn $method(self, $b: $right) -> Poly {
                let $a = self;
                <Poly as $operator<&Poly>>::$method($x, $y)
            }
        }
    };
}

operators! {
    Add::add => |a, b| a.plus_multiple(b, 1);
    Sub::sub => |a, b| a.plus_multiple(b, -1);
    Mul::mul => |a, b| a.product(b);
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        Poly::default() - self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn atoms() -> [Poly; 3] {
        [1, 2, 3].map(|id| Atom(id).into())
    }

    #[test]
    fn division_separates_rows_from_columns() {
        let [n, i, j] = atoms();
        let stride = &n + 1;
        assert_eq!(((&i + 1) * &stride + &j + 1).divide(&stride), (&i + 1, &j + 1));
    }

    #[test]
    fn tightening_rounds_down() {
        let [n, ..] = atoms();
        assert_eq!((&n * 4 - 1).tightened(), &n - 1);
        assert_eq!((&n * -4 + 7).tightened(), -&n + 1);
    }

    #[test]
    fn a_lost_value_does_not_cancel() {
        let [n, ..] = atoms();
        let fifth_power = &n * &n * &n * &n * &n;
        assert!((&fifth_power - &fifth_power).is_lost());
        assert!((Poly::from(1 << 90) * (1 << 90)).is_lost());
    }
}

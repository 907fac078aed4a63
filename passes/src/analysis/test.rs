//! Conditions on polynomials that can be tested at run time.

use super::poly::Poly;

/// One part of a [`Test`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    /// The polynomial is at least 0.
    NotNegative(Poly),
    /// At least one of these passes.
    Any(Vec<Test>),
}

/// Clauses that must all hold. The default has none, and always passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    clauses: Vec<Clause>,
    /// Whether it covers values that the program may never reach together, so that a valid run may well fail it.
    pub is_rough: bool,
}

impl Test {
    /// The test `poly >= 0`.
    pub fn not_negative(poly: Poly) -> Self {
        Self { clauses: vec![Clause::NotNegative(poly)], is_rough: false }
    }

    /// A test that passes if one of `choices` does, or `None` if there is no choice.
    pub fn any(choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut weakest: Vec<Self> = Vec::new();
        for choice in choices {
            if !weakest.iter().any(|other| choice.implies(other)) {
                weakest.retain(|other| !other.implies(&choice));
                weakest.push(choice);
            }
        }
        let is_rough = weakest.iter().all(|it| it.is_rough);
        if weakest.len() > 1 { Some(Self { clauses: vec![Clause::Any(weakest)], is_rough }) } else { weakest.pop() }
    }

    /// Whether there is nothing to test.
    pub fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    /// The parts.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// How many comparisons it takes.
    pub fn size(&self) -> usize {
        let size = |clause: &Clause| match clause {
            Clause::NotNegative(_) => 1,
            Clause::Any(choices) => choices.iter().map(Self::size).sum(),
        };
        self.clauses.iter().map(size).sum()
    }

    /// Adds the clauses of `other`.
    pub fn add(&mut self, other: &Self) {
        self.is_rough |= other.is_rough;
        for clause in &other.clauses {
            if !self.clauses.iter().any(|own| own.implies(clause)) {
                self.clauses.retain(|own| !clause.implies(own));
                self.clauses.push(clause.clone());
            }
        }
    }

    /// This test and `other`.
    pub fn and(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    /// Whether `other` plainly passes if this does.
    pub fn implies(&self, other: &Self) -> bool {
        other.clauses.iter().all(|clause| self.clauses.iter().any(|own| own.implies(clause)))
    }

    /// The polynomials for which `selects` holds, and a test that completes them to one that implies this.
    /// Of the choices that mention such a polynomial, the first is taken.
    pub fn separate(&self, selects: &impl Fn(&Poly) -> bool) -> (Vec<Poly>, Self) {
        let (mut selected, mut rest) = (Vec::new(), Self::default());
        for clause in &self.clauses {
            match clause {
                Clause::NotNegative(poly) if selects(poly) => selected.push(poly.clone()),
                Clause::Any(choices) => match choices.iter().map(|it| it.separate(selects)).find(|it| !it.0.is_empty())
                {
                    Some((polys, others)) => {
                        selected.extend(polys);
                        rest.add(&others);
                    }
                    None => rest.clauses.push(clause.clone()),
                },
                Clause::NotNegative(_) => rest.clauses.push(clause.clone()),
            }
        }
        (selected, rest)
    }
}

impl Clause {
    fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::NotNegative(a), Self::NotNegative(b)) => a.terms() == b.terms() && a.constant() <= b.constant(),
            (Self::Any(own), Self::Any(others)) => own.iter().all(|it| others.iter().any(|other| it.implies(other))),
            (Self::NotNegative(_), Self::Any(choices)) => {
                choices.iter().any(|choice| choice.clauses.iter().all(|clause| self.implies(clause)))
            }
            (Self::Any(_), Self::NotNegative(_)) => false,
        }
    }
}

//! Hashes strong enough to stand for what was hashed.

use std::hash::{Hash, Hasher};

/// A 128-bit cryptographic hash. Equal fingerprints are taken to mean equal values, also across processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    /// Hashes plain data. Salsa ids and addresses differ between processes, so `value` must hold none.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut bytes = Collector(Vec::with_capacity(256));
        value.hash(&mut bytes);
        Self::of_bytes(&bytes.0)
    }

    /// Hashes bytes without copying them.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let hash = blake3::hash(bytes);
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

/// Gathers what a value feeds to a hasher, since BLAKE3 is much faster on one long input than on many short ones.
struct Collector(Vec<u8>);

impl Hasher for Collector {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("`Hash` implementations only write")
    }
}

//! Results that outlive the process.

use std::hash::Hash;

use borsh::{BorshDeserialize, BorshSerialize};
use lathe_base::Fingerprint;

use crate::Phase;
use crate::database::CompilerDb;

/// A content-addressed cache. It may forget anything, but never returns other bytes than were put under a key. A key
/// covers the inputs and the options; telling builds of the compiler apart is the store's job.
pub trait Store: Send + Sync {
    /// The value under `key`, if the store still has it.
    fn get(&self, key: Fingerprint) -> Option<Vec<u8>>;

    /// Keeps `value` if it can.
    fn put(&self, key: Fingerprint, value: &[u8]);
}

/// The stored value for `key`, or else what `compute` gives, which is then stored unless it is an error.
///
/// `key` must cover all that `compute` depends on besides the options. It is not evaluated without a store.
pub(crate) fn stored<K: Hash, T: BorshSerialize + BorshDeserialize, E>(
    db: &dyn CompilerDb,
    key: impl FnOnce() -> K,
    compute: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let shared = db.shared();
    let Some(store) = &shared.store else { return compute() };
    let key = Fingerprint::of(&(shared.options_key, key()));
    if let Some(value) = shared.monitor.measure(Phase::Cache, || borsh::from_slice(&store.get(key)?).ok()) {
        return Ok(value);
    }
    let value = compute()?;
    shared.monitor.measure(Phase::Cache, || borsh::to_vec(&value).map(|bytes| store.put(key, &bytes)).ok());
    Ok(value)
}

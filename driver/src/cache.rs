//! The disk cache: a content-addressed store that needs no lock and no clean shutdown.
//!
//! A *generation* is one file: a hash table of fixed size, then records that are only ever appended. The table is a
//! hint. A record counts only if its checksum, which covers its key, is right. So whatever a race, a crash or a full
//! disk leaves behind, the worst outcome is a miss.
//!
//! There are two generations. When the current one reaches half the size limit it replaces the previous one, and a
//! record that is found in the previous one is copied forward. That keeps what is in use and drops the rest.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock};

use lathe_base::Fingerprint;
use lathe_compiler::Store;

const CURRENT: &str = "current.lathe-cache";
const PREVIOUS: &str = "previous.lathe-cache";

const BUCKETS: u64 = 1 << 14;
const SLOTS_PER_BUCKET: usize = 16;
const SLOT_BYTES: usize = 16;
const BUCKET_BYTES: usize = SLOTS_PER_BUCKET * SLOT_BYTES;
const TABLE_BYTES: u64 = BUCKETS * BUCKET_BYTES as u64;
const CHECKSUM_BYTES: usize = size_of::<Fingerprint>();

/// The smallest size limit that leaves room for records beside the two tables.
pub const MIN_LIMIT: u64 = 4 * TABLE_BYTES;

/// A cache folder in use.
pub struct DiskCache {
    folder: PathBuf,
    limit: u64,
    /// Stands for this build of the compiler, in every key.
    compiler: Fingerprint,
    generations: RwLock<Generations>,
}

struct Generations {
    current: Generation,
    previous: Option<Generation>,
}

impl DiskCache {
    /// Opens or creates the cache in `folder`, to hold at most `limit` bytes.
    pub fn open(folder: &Path, limit: u64) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let program = fs::metadata(std::env::current_exe()?)?;
        let compiler = Fingerprint::of(&(program.len(), program.modified()?, program.ino()));
        Ok(Self { folder: folder.to_owned(), limit, compiler, generations: RwLock::new(Generations::open(folder)?) })
    }

    fn append(&self, key: Fingerprint, value: &[u8]) -> io::Result<()> {
        let needed = (CHECKSUM_BYTES + value.len()) as u64;
        if TABLE_BYTES + needed > self.limit / 2 {
            return Ok(());
        }
        let is_full = |generations: &Generations| io::Result::Ok(generations.current.size()? + needed > self.limit / 2);
        if is_full(&self.generations.read().unwrap_or_else(PoisonError::into_inner))? {
            let mut generations = self.generations.write().unwrap_or_else(PoisonError::into_inner);
            // Another thread or process may have been first.
            *generations = Generations::open(&self.folder)?;
            if is_full(&generations)? {
                fs::rename(self.folder.join(CURRENT), self.folder.join(PREVIOUS))?;
                *generations = Generations::open(&self.folder)?;
            }
        }
        self.generations.read().unwrap_or_else(PoisonError::into_inner).current.append(key, value)
    }
}

impl Store for DiskCache {
    fn get(&self, key: Fingerprint) -> Option<Vec<u8>> {
        let full_key = Fingerprint::of(&(self.compiler, key));
        let generations = self.generations.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = generations.current.find(full_key) {
            return Some(value);
        }
        let value = generations.previous.as_ref()?.find(full_key)?;
        drop(generations);
        self.put(key, &value);
        Some(value)
    }

    fn put(&self, key: Fingerprint, value: &[u8]) {
        // A record that cannot be written costs a later build some time, and this one nothing.
        let _ = self.append(Fingerprint::of(&(self.compiler, key)), value);
    }
}

impl Generations {
    fn open(folder: &Path) -> io::Result<Self> {
        let path = folder.join(CURRENT);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        if file.metadata()?.len() < TABLE_BYTES {
            // Unlike `set_len`, this cannot cut off what another process has just appended.
            file.write_all_at(&[0], TABLE_BYTES - 1)?;
        }
        let appender = Some(Mutex::new(File::options().append(true).open(&path)?));
        let previous = File::open(folder.join(PREVIOUS)).ok().map(|file| Generation { file, appender: None });
        Ok(Self { current: Generation { file, appender }, previous })
    }
}

struct Generation {
    file: File,
    /// The same file in append mode, in which the kernel gives each writer a range of its own.
    appender: Option<Mutex<File>>,
}

/// An entry of the table. All zeros is a free one.
#[derive(Clone, Copy)]
struct Slot {
    tag: u32,
    length: u32,
    offset: u64,
}

impl Slot {
    fn decode(bytes: [u8; SLOT_BYTES]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self { tag: bits as u32, length: (bits >> 32) as u32, offset: (bits >> 64) as u64 }
    }

    fn encode(self) -> [u8; SLOT_BYTES] {
        (u128::from(self.tag) | u128::from(self.length) << 32 | u128::from(self.offset) << 64).to_le_bytes()
    }
}

/// The offset of a key's bucket, and its tag within that.
fn address(key: Fingerprint) -> (u64, u32) {
    let bits = u128::from_le_bytes(key.0);
    (bits as u64 % BUCKETS * BUCKET_BYTES as u64, (bits >> 64) as u32)
}

fn checksum(key: Fingerprint, value: &[u8]) -> [u8; CHECKSUM_BYTES] {
    Fingerprint::of(&(key, Fingerprint::of_bytes(value))).0
}

impl Generation {
    fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn bucket(&self, offset: u64) -> io::Result<[Slot; SLOTS_PER_BUCKET]> {
        let mut bytes = [[0; SLOT_BYTES]; SLOTS_PER_BUCKET];
        self.file.read_exact_at(bytes.as_flattened_mut(), offset)?;
        Ok(bytes.map(Slot::decode))
    }

    fn find(&self, key: Fingerprint) -> Option<Vec<u8>> {
        let (bucket, tag) = address(key);
        let slot = self.bucket(bucket).ok()?.into_iter().find(|slot| slot.tag == tag)?;
        // A damaged length must not turn into a huge allocation.
        if slot.length > 1 << 20 && u64::from(slot.length) > self.size().ok()? {
            return None;
        }
        let mut record = vec![0; slot.length as usize];
        self.file.read_exact_at(&mut record, slot.offset).ok()?;
        let (value, stored) = record.split_last_chunk::<CHECKSUM_BYTES>()?;
        let (is_intact, length) = (*stored == checksum(key, value), value.len());
        record.truncate(length);
        is_intact.then_some(record)
    }

    fn append(&self, key: Fingerprint, value: &[u8]) -> io::Result<()> {
        let record = [value, &checksum(key, value)].concat();
        let length = u32::try_from(record.len()).map_err(io::Error::other)?;
        let mut appender = self
            .appender
            .as_ref()
            .ok_or(io::ErrorKind::ReadOnlyFilesystem)?
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        appender.write_all(&record)?;
        let offset = appender.stream_position()? - u64::from(length);
        let (bucket, tag) = address(key);
        let free = self.bucket(bucket)?.iter().position(|slot| slot.tag == tag || slot.length == 0);
        let index = free.unwrap_or(tag as usize % SLOTS_PER_BUCKET);
        self.file.write_all_at(&Slot { tag, length, offset }.encode(), bucket + (index * SLOT_BYTES) as u64)
    }
}

/// What a cache folder holds.
#[derive(Default)]
pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

/// Counts the records in `folder`, which need not exist.
pub fn usage(folder: &Path) -> io::Result<Usage> {
    let mut usage = Usage::default();
    for path in files(folder) {
        let generation = Generation { file: File::open(path)?, appender: None };
        usage.bytes += generation.size()?;
        let buckets = (0..BUCKETS).map_while(|index| generation.bucket(index * BUCKET_BYTES as u64).ok());
        usage.entries += buckets.flatten().filter(|slot| slot.length != 0).count();
    }
    Ok(usage)
}

/// Removes the cache's own files from `folder`, and nothing else. Running builds are not harmed.
pub fn clear(folder: &Path) -> io::Result<()> {
    files(folder).try_for_each(fs::remove_file)
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    [CURRENT, PREVIOUS].map(|name| folder.join(name)).into_iter().filter(|path| path.exists())
}

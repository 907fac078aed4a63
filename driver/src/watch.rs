//! Waits for edits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use lathe_base::SourceFile;
use lathe_compiler::Database;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::error::{Context, Result};

/// How long the file system must be quiet before a save counts as complete.
const SETTLE: Duration = Duration::from_millis(4);

/// How long to wait for a file that has vanished or is empty: editors rename or truncate it, and then write it again.
const GAP_IN_A_SAVE: Duration = Duration::from_millis(100);

/// Watches folders, not files, since an editor that saves by renaming replaces the file.
pub struct Watcher {
    watcher: RecommendedWatcher,
    events: Receiver<()>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Lathe's own reads are accesses. An error means that events were lost, so it is a reason to look.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        });
        Ok(Self { watcher: watcher.cannot("watch for changes")?, events })
    }

    /// Returns once a file that `db` has read differs from what it read, with the new contents in `db`.
    pub fn wait_for_edit(&mut self, db: &mut Database) -> Result<()> {
        let files = SourceFile::all_asked_for(db);
        let is_filled = |path: &Path| path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        loop {
            // Watching starts before the files are compared, so that no edit falls in between.
            let folders: BTreeSet<_> = files.iter().flat_map(|file| folders(file.path(db))).collect();
            for folder in folders {
                self.watcher
                    .watch(&folder, RecursiveMode::NonRecursive)
                    .cannot(format_args!("watch `{}`", folder.display()))?;
            }
            let in_mid_save = |file: &SourceFile| !file.text(db).is_empty() && !is_filled(file.path(db));
            let started = Instant::now();
            while files.iter().any(in_mid_save) && started.elapsed() < GAP_IN_A_SAVE {
                std::thread::sleep(SETTLE);
            }
            if files.iter().filter(|file| file.reload(db)).count() > 0 {
                return Ok(());
            }
            self.events.recv().cannot("watch for changes")?;
            let started = Instant::now();
            while self.events.recv_timeout(SETTLE).is_ok() && started.elapsed() < GAP_IN_A_SAVE {}
        }
    }
}

/// The folders in which a change to `path` shows: its own or the nearest that exists, and that of a link's target.
fn folders(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let names = [std::path::absolute(path), path.canonicalize()].into_iter().flatten();
    names.filter_map(|name| name.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned))
}

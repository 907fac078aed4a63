//! Snapshots of what commands print. A new case is a new file in `cases/`, with a `// lathe: ...` line.

use lathe_snapshots::Harness;

#[test]
fn snapshots() {
    Harness::default().assert_snapshots("cases");
}

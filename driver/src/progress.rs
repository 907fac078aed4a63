//! What a build says about itself: progress while it runs, and where the time went.

use std::fmt::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use lathe_compiler::{Monitor, Phase};

use crate::console::Console;

const QUIET_START: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;
const CLEAR_LINE: &str = "\r\x1b[K";

/// Runs `work`, with a progress bar if it takes long and a terminal is watching.
pub fn with_progress<T>(console: &Console, monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    if !console.is_terminal(&std::io::stderr()) {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, finished) = channel::<()>();
        scope.spawn(move || {
            let mut pause = QUIET_START;
            while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = monitor.progress();
                let bar = "=".repeat(BAR_WIDTH * done / total.max(done).max(1));
                console.err(format!("{CLEAR_LINE}Compiling [{bar:BAR_WIDTH$}] {done}/{total} functions"));
                pause = REFRESH;
            }
            if pause == REFRESH {
                console.err(CLEAR_LINE);
            }
        });
        work()
    })
}

/// The table that `--timings` prints.
pub fn timings(monitor: &Monitor, wall: Duration) -> String {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let mut table = format!("{:<22}{:>10}{:>8}\n", "phase", "ms", "runs");
    for phase in Phase::ALL {
        let (time, runs) = monitor.spent(phase);
        let _ = writeln!(table, "{:<22}{:>10.1}{runs:>8}", phase.name(), milliseconds(time));
    }
    let _ = writeln!(table, "{:<22}{:>10.1}", "wall time", milliseconds(wall));
    table
}

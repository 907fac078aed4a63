//! `--watch` notices every way of saving.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::Project;

/// A command under `--watch`, and the lines that it prints.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut child = project
            .command(&format!("TMPDIR=. exec lathe {arguments} --watch 2>&1"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, receiver)) = (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        while !self
            .1
            .recv_timeout(Duration::from_secs(60))
            .unwrap_or_else(|_| panic!("no line with {text:?}"))
            .contains(text)
        {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn part(value: &str) -> String {
    format!("pub const N: u8 = {value};")
}

#[test]
fn run_follows_saves_errors_and_new_modules() {
    let project = Project::with(&[("main.rs", "mod part;\nfn main() { println!(\"value {}\", part::N); }")]);
    let watching = Watching::start(&project, "run main.rs");
    watching.expect("failed");
    project.write("part/mod.rs", part("1"));
    watching.expect("value 1");
    project.write("part/mod.rs", part("2"));
    watching.expect("value 2");
    for value in ["3", "4"] {
        project.write("part/swap", part(value));
        project.output("mv part/mod.rs part/backup && mv part/swap part/mod.rs");
        watching.expect(&format!("value {value}"));
    }
    project.write("part/mod.rs", part("true"));
    watching.expect("E0308");
    project.write("part/mod.rs", part("5"));
    watching.expect("value 5");
}

#[test]
fn build_and_check_follow_a_link() {
    let program = |value| format!("fn main() {{ println!(\"{{}}\", {value}); }}");
    let project = Project::with(&[("real/main.rs", &program("1"))]);
    project.output("ln -s real/main.rs main.rs");
    let [building, checking] = ["build main.rs", "check main.rs"].map(|arguments| Watching::start(&project, arguments));
    building.expect("finished");
    checking.expect("finished");
    project.write("real/main.rs", program("2"));
    building.expect("finished");
    assert_eq!(project.output("./main"), "2\n");
    project.write("real/main.rs", program("unknown"));
    checking.expect("E0425");
}

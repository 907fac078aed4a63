//! Which queries run again after an edit.

use std::path::Path;
use std::sync::{Arc, Mutex};

use lathe_base::{Options, SourceFile};
use lathe_compiler::{Database, Program, Roots, Setup};
use salsa::plumbing::AsId;
use salsa::{Database as _, DatabaseKeyIndex};

/// The queries that hold a function's IR or code. The others only find out that nothing has changed.
const COSTLY: [&str; 4] = ["lowered", "optimized", "located", "object"];

fn host_options() -> Options {
    Options::new(lathe_codegen::resolve_target(None, None).unwrap())
}

/// A program that has been built once. Its first file is the root.
struct Built {
    db: Database,
    program: Program,
    log: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
}

impl Built {
    fn new(files: &[(&str, &str)], options: Options) -> Self {
        let log = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&log);
        let mut db = Database::observed(Setup::default(), options, move |query| sink.lock().unwrap().push(query));
        let sources: Vec<_> = files
            .iter()
            .map(|(name, text)| SourceFile::overlay(&mut db, Path::new(name), text.as_bytes().into()))
            .collect();
        let program = Program::new(&db, sources[0]).unwrap();
        program.object(&db, Roots::Main).unwrap();
        Self { db, program, log }
    }

    /// Replaces `old` by `new` in a file, builds, and returns every query that ran, in alphabetical order. One that is
    /// keyed by a function of the source has its name.
    fn all_reruns(&mut self, file: &str, old: &str, new: &str) -> Vec<String> {
        let text = SourceFile::open(&self.db, Path::new(file)).text(&self.db).to_owned();
        assert!(text.contains(old), "{file} does not hold {old:?}");
        SourceFile::overlay(&mut self.db, Path::new(file), text.replace(old, new).into());
        self.log.lock().unwrap().clear();
        self.program.object(&self.db, Roots::Main).unwrap();
        let (db, queries) = (&self.db, std::mem::take(&mut *self.log.lock().unwrap()));
        let functions = self.program.functions(db);
        let describe = |query: DatabaseKeyIndex| {
            let name = db.ingredient_debug_name(query.ingredient_index());
            match functions.iter().find(|function| function.as_id() == query.key_index()) {
                Some(function) => format!("{name}({})", function.symbol(db).rsplit('.').next().unwrap()),
                None => name.into_owned(),
            }
        };
        let mut described: Vec<_> = queries.into_iter().map(describe).collect();
        described.sort();
        described
    }

    /// The [`COSTLY`] ones of [`Self::all_reruns`].
    fn reruns(&mut self, file: &str, old: &str, new: &str) -> String {
        let mut queries = self.all_reruns(file, old, new);
        queries.retain(|query| COSTLY.contains(&query.split('(').next().unwrap()));
        queries.join(" ")
    }
}

const MAIN_RS: &str = "mod util;

const SCALE: u32 = 3;

#[inline(never)]
fn scale(values: &mut [u32], count: usize) {
    for i in 0..count {
        values[i] = util::mix(values[i]) * SCALE;
    }
}

#[inline(never)]
fn total(values: &[u32], at: usize) -> u32 {
    values[at] + 17
}

#[inline(never)]
fn main() {
    let mut values = [1, 2, 3];
    scale(&mut values, 3);
    println!(\"{} {}\", total(&values, 1), util::apart(4));
}
";

const UTIL_RS: &str = "pub fn mix(x: u32) -> u32 { x ^ 21 }

#[inline(never)]
pub fn apart(x: u8) -> u32 { x as u32 + 99 }
";

fn rust_program() -> Built {
    Built::new(&[("main.rs", MAIN_RS), ("util.rs", UTIL_RS)], host_options())
}

#[test]
fn comments_blank_lines_and_moves_recompile_nothing() {
    let mut built = rust_program();
    assert_eq!(built.reruns("main.rs", "mod util;", "\n\n// A comment.\nmod util;"), "");
    assert_eq!(built.reruns("main.rs", "    values[at]", "\n  /* why */ values [ at ]"), "");
    let (mix, apart) = UTIL_RS.split_once('\n').unwrap();
    assert_eq!(built.reruns("util.rs", UTIL_RS, &format!("{apart}{mix}")), "");
}

#[test]
fn a_body_recompiles_itself() {
    let mut built = rust_program();
    assert_eq!(built.reruns("main.rs", "17", "18"), "lowered(total) object(total) optimized(total)");
    assert_eq!(built.reruns("util.rs", "99", "98"), "lowered(apart) object(apart) optimized(apart)");
}

#[test]
fn an_inlined_body_recompiles_what_inlined_it() {
    assert_eq!(rust_program().reruns("util.rs", "21", "22"), "lowered(mix) object(scale) optimized(scale)");
}

#[test]
fn a_constant_recompiles_its_users() {
    assert_eq!(rust_program().reruns("main.rs", "u32 = 3", "u32 = 5"), "lowered(scale) object(scale) optimized(scale)");
}

#[test]
fn a_signature_recompiles_the_callers() {
    assert_eq!(
        rust_program().reruns("util.rs", "x: u8", "x: u16"),
        "lowered(apart) lowered(main) object(apart) object(main) optimized(apart) optimized(main)"
    );
}

#[test]
fn with_line_tables_a_moved_function_repeats_code_generation_only() {
    let mut built =
        Built::new(&[("main.rs", MAIN_RS), ("util.rs", UTIL_RS)], Options { debug_info: true, ..host_options() });
    let reruns = built.reruns("util.rs", "#[inline(never)]", "\n#[inline(never)]");
    assert_eq!(reruns, "located(apart) located(scale) object(apart)");
}

const MAIN_MLIR: &str = "#twice = affine_map<(i) -> (i * 2)>
func.func private @double(%i: index) -> index {
  %0 = affine.apply #twice(%i)
  return %0 : index
}
func.func @show(%i: index) attributes {no_inline} {
  %0 = call @double(%i) : (index) -> index
  vector.print %0 : index
  return
}
func.func @main() attributes {no_inline} {
  %i = arith.constant 4 : index
  call @show(%i) : (index) -> ()
  return
}
";

#[test]
fn mlir_is_reused_by_the_item() {
    let mut built = Built::new(&[("main.mlir", MAIN_MLIR)], host_options());
    assert_eq!(built.reruns("main.mlir", "  vector.print", "\n// Shows it.\n\tvector.print"), "");
    assert_eq!(built.reruns("main.mlir", "i * 2", "i * 3"), "lowered(double) object(show) optimized(show)");
}

#[test]
fn a_comment_in_mlir_only_splits_the_file_again() {
    let mut built = Built::new(&[("main.mlir", MAIN_MLIR)], host_options());
    let mut reruns = built.all_reruns("main.mlir", "#twice =", "// Doubles.\n#twice =");
    reruns.dedup();
    assert_eq!(reruns, ["decoded", "defined_names", "is_definition", "outline", "source"]);
}

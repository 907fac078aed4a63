//! After any edit, a long-lived database and a new one on a warm cache both give what a clean build gives.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use lathe_base::{Color, Fingerprint, Options, SourceFile};
use lathe_compiler::{Database, Failure, Program, Roots, Setup, Store};

const EDITS: usize = 25;

#[derive(Default)]
struct MemoryStore(Mutex<HashMap<Fingerprint, Vec<u8>>>);

impl Store for MemoryStore {
    fn get(&self, key: Fingerprint) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(&key).cloned()
    }

    fn put(&self, key: Fingerprint, value: &[u8]) {
        self.0.lock().unwrap().insert(key, value.to_vec());
    }
}

/// One function of a model of a program, from which either language's text is written.
#[derive(Clone, Default)]
struct Item {
    id: usize,
    constant: u8,
    callee: Option<usize>,
    is_wide: bool,
    is_inlined: bool,
    is_public: bool,
    is_broken: bool,
    is_in_module: bool,
    padding: usize,
}

#[derive(Default)]
struct Model {
    items: Vec<Item>,
    shared_constant: u8,
    ids: usize,
}

impl Model {
    fn add(&mut self, rng: &mut Rng) {
        let callee = rng.choice(&self.items).map(|item| item.id);
        let item = Item {
            id: self.ids,
            callee,
            is_inlined: rng.bool(),
            is_public: self.ids < 3,
            is_in_module: self.ids > 3,
            ..Item::default()
        };
        self.items.insert(rng.usize(..=self.items.len()), item);
        self.ids += 1;
    }

    fn edit(&mut self, rng: &mut Rng) {
        self.items.iter_mut().for_each(|item| item.is_broken = false);
        let (at, other) = (rng.usize(..self.items.len()), rng.usize(..self.items.len()));
        let other_id = self.items[other].id;
        let item = &mut self.items[at];
        match rng.u8(..12) {
            0 | 1 => item.constant = rng.u8(..4),
            2 => item.padding = rng.usize(..4),
            3 => item.callee = Some(other_id),
            4 => item.is_wide ^= true,
            5 => item.is_inlined ^= true,
            6 => item.is_broken = true,
            7 if !item.is_public => item.is_in_module ^= true,
            8 if !item.is_public => drop(self.items.remove(at)),
            9 => self.add(rng),
            10 => self.shared_constant = rng.u8(..4),
            _ => self.items.swap(at, other),
        }
    }

    fn callee(&self, item: &Item) -> Option<&Item> {
        self.items.iter().find(|other| Some(other.id) == item.callee)
    }

    fn rust(&self) -> Vec<(&'static str, String)> {
        let function = |item: &Item| {
            let Item { id, constant, .. } = item;
            let call = self.callee(item).map_or("0".to_owned(), |callee| {
                format!(
                    "crate::{}f{}(data, count / 2) as u32",
                    if callee.is_in_module { "other::" } else { "" },
                    callee.id
                )
            });
            let ty = if item.is_wide { "u64" } else { "u32" };
            format!(
                "{}{}{} fn f{id}(data: &[u32], count: usize) -> {ty} {{\n{}    if count == 0 {{ return 0; }}\n    \
                 (data[count + {constant}] ^ crate::SHARED ^ {call}{}) as {ty}\n}}\n",
                "// padding\n".repeat(item.padding),
                if item.is_inlined { "" } else { "#[inline(never)]\n" },
                if item.is_public { "pub" } else { "pub(crate)" },
                "\n".repeat(item.padding / 2),
                if item.is_broken { " ^ true" } else { "" },
            )
        };
        let file = |is_module| {
            self.items.iter().filter(|item| item.is_in_module == is_module).map(function).collect::<String>()
        };
        vec![
            ("root.rs", format!("mod other;\nconst SHARED: u32 = {};\n{}", self.shared_constant, file(false))),
            ("other.rs", file(true)),
        ]
    }

    fn mlir(&self) -> Vec<(&'static str, String)> {
        let ty = |item: &Item| if item.is_wide { "i64" } else { "i32" };
        let function = |item: &Item| {
            let call = self
                .callee(item)
                .map_or(String::new(), |it| format!("  %ignored = call @f{}(%sum) : (i8) -> {}\n", it.id, ty(it)));
            format!(
                "{}func.func {} @f{}(%x: i8) -> {} attributes {{{}}} {{\n  %own = arith.constant {} : i8\n  %shared = arith.constant #shared\n  \
                 %sum = arith.addi %x, %own : {}\n  %differs = arith.cmpi ne, %sum, %shared : i8\n{}  cf.assert %differs, \"equal\"\n{call}  \
                 %wide = arith.extui %sum : i8 to {3}\n  return %wide : {3}\n}}\n",
                "// padding\n".repeat(item.padding),
                if item.is_public { "" } else { "private" },
                item.id,
                ty(item),
                if item.is_inlined { "" } else { "no_inline" },
                item.constant,
                if item.is_broken { "i16" } else { "i8" },
                "\n".repeat(item.padding / 2),
            )
        };
        vec![(
            "root.mlir",
            format!("#shared = {} : i8\n{}", self.shared_constant, self.items.iter().map(function).collect::<String>()),
        )]
    }
}

/// The object, or the errors as the user sees them.
fn build(db: &mut Database, files: &[(&str, String)]) -> Result<Vec<u8>, String> {
    let sources: Vec<_> =
        files.iter().map(|(name, text)| SourceFile::overlay(db, Path::new(name), text.clone().into())).collect();
    Program::new(db, sources[0]).unwrap().object(db, Roots::Exports).map_err(|failure| match failure {
        Failure::Input(errors) => errors.iter().map(|error| error.render(db, Color::Plain)).collect(),
        Failure::Internal(fault) => panic!("{fault}"),
    })
}

fn edit_at_random(seed: u64, options: Options, write: fn(&Model) -> Vec<(&'static str, String)>) {
    let (mut rng, mut model) = (Rng::with_seed(seed), Model::default());
    (0..6).for_each(|_| model.add(&mut rng));
    let database = |store: Option<Arc<dyn Store>>| Database::new(Setup::default(), options.clone(), store);
    let (mut long_lived, store) = (database(None), Arc::new(MemoryStore::default()));
    for edit in 0..EDITS {
        let files = write(&model);
        let clean = build(&mut database(None), &files);
        assert_eq!(clean.is_err(), model.items.iter().any(|item| item.is_broken), "{files:#?}\n{:?}", clean.err());
        assert!(build(&mut long_lived, &files) == clean, "in memory, seed {seed}, edit {edit}: {files:#?}");
        assert!(
            build(&mut database(Some(store.clone())), &files) == clean,
            "from the cache, seed {seed}, edit {edit}: {files:#?}"
        );
        model.edit(&mut rng);
    }
}

fn options(variant: u64) -> Options {
    let target = ["x86_64", "x86_64", "aarch64", "armv7", "armv7"][variant as usize % 5];
    Options { debug_info: variant % 3 == 1, ..Options::new(lathe_codegen::resolve_target(Some(target), None).unwrap()) }
}

/// `LATHE_TEST_SEEDS=100` tries more.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LATHE_TEST_SEEDS").map_or(2, |count| count.parse().unwrap())
}

#[test]
fn rust_edits_give_what_a_clean_build_gives() {
    seeds().for_each(|seed| edit_at_random(seed, options(seed), Model::rust));
}

#[test]
fn mlir_edits_give_what_a_clean_build_gives() {
    seeds().for_each(|seed| edit_at_random(seed, options(seed + 3), Model::mlir));
}

//! Joins the objects of single functions into one, as `ld -r` would, but without a file or a process.
//!
//! Sections of one name are concatenated and relocations are copied, never applied, so nothing here knows an
//! instruction set. Only the exports stay global: a program's names cannot clash with libc's, and several libraries can
//! each bring their own runtime.

use std::collections::hash_map::Entry;

use lathe_base::Target;
use object::write::{self, SectionId, SymbolId};
use object::{
    BinaryFormat, Object as _, ObjectSection as _, ObjectSymbol as _, RelocationTarget, SectionFlags, SectionKind,
    SymbolFlags, SymbolKind, SymbolScope, elf,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Architecture, REPLACEABLE};

/// Read-only data that is written at link time, with a name for some of its offsets.
#[derive(Default)]
pub struct Table {
    pub bytes: Vec<u8>,
    pub symbols: Vec<(String, u64)>,
}

/// Whether [`merge`] handles the objects of `target`. Other formats and relocation schemes are left to LLVM.
pub fn can_merge(target: &Target) -> bool {
    Architecture::of(&target.triple) != Architecture::Other && target.triple.contains("-linux")
}

/// The names that an object uses and does not define.
pub fn undefined_symbols(object: &[u8]) -> Result<Vec<String>, String> {
    let file = object::File::parse(object).map_err(|error| error.to_string())?;
    let undefined = file.symbols().filter(|symbol| symbol.is_undefined());
    undefined.map(|symbol| symbol.name().map(str::to_owned).map_err(|error| error.to_string())).collect()
}

/// Joins `objects`, of which there is at least one, and `table`.
pub fn merge(objects: &[&[u8]], table: &Table, exports: &[String]) -> Result<Vec<u8>, String> {
    merge_files(objects, table, exports).map_err(|error| error.to_string())
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

fn merge_files(objects: &[&[u8]], table: &Table, exports: &[String]) -> Fallible<Vec<u8>> {
    let first = object::File::parse(*objects.first().ok_or("there is nothing to merge")?)?;
    let mut output = write::Object::new(BinaryFormat::Elf, first.architecture(), first.endianness());
    output.flags = first.flags();
    // Without a file symbol the linker records the object's temporary name, and no two builds would be equal.
    output.add_file_symbol(b"lathe".to_vec());
    let exports = exports.iter().map(|name| name.as_bytes()).collect();
    let mut merger = Merger {
        output,
        exports,
        sections: FxHashMap::default(),
        kept: FxHashMap::default(),
        globals: FxHashMap::default(),
    };
    for &object in objects {
        merger.add_object(&object::File::parse(object)?)?;
    }
    merger.add_table(table);
    Ok(merger.output.write()?)
}

struct Merger<'a> {
    output: write::Object<'a>,
    exports: FxHashSet<&'a [u8]>,
    sections: FxHashMap<&'a [u8], SectionId>,
    kept: FxHashMap<Identity<'a>, Placement>,
    /// The names that objects share, whether or not one has defined them yet.
    globals: FxHashMap<&'a [u8], SymbolId>,
}

/// What makes two sections of one variable each the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Name(&'a [u8]),
    Constant { bytes: &'a [u8], align: u64 },
}

/// The identity of a section that [`Unit::emit_part`](crate::Unit::emit_part) has set apart.
fn identity<'a>(file: &object::File<'a>, section: &object::Section<'a, '_>) -> Option<Identity<'a>> {
    if !matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(elf::SHF_GROUP) != 0) {
        return None;
    }
    if let Some(shared) = file.symbols().find(|it| it.is_global() && it.section_index() == Some(section.index())) {
        return shared.name_bytes().ok().map(Identity::Name);
    }
    let is_constant = matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString);
    let bytes = section.data().ok().filter(|_| is_constant && section.relocations().next().is_none())?;
    Some(Identity::Constant { bytes, align: section.align() })
}

/// Where an input section went.
type Placement = (SectionId, u64);

impl<'a> Merger<'a> {
    fn add_object(&mut self, file: &object::File<'a>) -> Fallible<()> {
        let (mut placements, mut added) = (FxHashMap::default(), Vec::new());
        for section in file.sections() {
            let identity = identity(file, &section);
            if let Some(&earlier) = identity.and_then(|identity| self.kept.get(&identity)) {
                placements.insert(section.index(), earlier);
            } else if let Some(placement) = self.add_section(&section)? {
                placements.insert(section.index(), placement);
                self.kept.extend(identity.map(|identity| (identity, placement)));
                added.push((section, placement));
            }
        }
        let mut symbols = FxHashMap::default();
        for symbol in file.symbols() {
            let placement = symbol.section_index().and_then(|index| placements.get(&index)).copied();
            if let Some(id) = self.add_symbol(&symbol, placement)? {
                symbols.insert(symbol.index(), id);
            }
        }
        for (section, (output_section, base)) in added {
            for (offset, relocation) in section.relocations() {
                let RelocationTarget::Symbol(index) = relocation.target() else {
                    return Err("a relocation has no symbol".into());
                };
                let symbol = *symbols.get(&index).ok_or("a relocation refers to a dropped section")?;
                let (addend, flags) = (relocation.addend(), relocation.flags());
                self.output.add_relocation(
                    output_section,
                    write::Relocation { offset: base + offset, symbol, addend, flags },
                )?;
            }
        }
        Ok(())
    }

    fn add_section(&mut self, section: &object::Section<'a, '_>) -> Fallible<Option<Placement>> {
        let (name, kind) = (section.name_bytes()?, section.kind());
        // Nothing unwinds, so ARM's unwinding index says nothing. All objects have the same attributes.
        let is_repeat = name == b".ARM.attributes" && self.sections.contains_key(name);
        if kind == SectionKind::Metadata || name.starts_with(b".ARM.exidx") || is_repeat {
            return Ok(None);
        }
        let SectionFlags::Elf { sh_flags } = section.flags() else { return Err("an object is not ELF".into()) };
        // A section that was set apart is named for its variable.
        let is_apart = |common: &&[u8]| sh_flags & u64::from(elf::SHF_GROUP) != 0 && name.starts_with(common);
        let common = [&b".rodata"[..], b".data.rel.ro", b".data", b".bss"].into_iter().find(is_apart);
        let id = self.section(common.unwrap_or(name), kind, sh_flags);
        let align = section.align().max(1);
        let offset = if kind.is_bss() {
            self.output.append_section_bss(id, section.size(), align)
        } else {
            self.output.append_section_data(id, section.data()?, align)
        };
        Ok(Some((id, offset)))
    }

    fn section(&mut self, name: &'a [u8], kind: SectionKind, flags: u64) -> SectionId {
        *self.sections.entry(name).or_insert_with(|| {
            let kind = match kind {
                SectionKind::ReadOnlyString => SectionKind::ReadOnlyData,
                SectionKind::OtherString | SectionKind::DebugString => SectionKind::Other,
                _ => kind,
            };
            let id = self.output.add_section(Vec::new(), name.to_vec(), kind);
            // A reference into the middle of a section survives only if the linker leaves the section whole.
            let sh_flags = flags & !u64::from(elf::SHF_MERGE | elf::SHF_STRINGS | elf::SHF_GROUP);
            self.output.section_mut(id).flags = SectionFlags::Elf { sh_flags };
            id
        })
    }

    fn add_symbol(
        &mut self,
        symbol: &object::Symbol<'a, '_>,
        placement: Option<Placement>,
    ) -> Fallible<Option<SymbolId>> {
        let name = symbol.name_bytes()?;
        let SymbolFlags::Elf { st_info, .. } = symbol.flags() else { return Err("an object is not ELF".into()) };
        let Some((section, base)) = placement else {
            return Ok(symbol.is_undefined().then(|| self.global(name)));
        };
        let (id, symbol_type) = match symbol.kind() {
            // ARM keeps addends inside instructions, so the start of each input section needs a symbol of its own.
            SymbolKind::Section => (self.output.add_symbol(undefined(b"")), elf::STT_NOTYPE),
            _ if symbol.is_local() => (self.output.add_symbol(undefined(name)), st_info & 0xf),
            _ => (self.global(name), st_info & 0xf),
        };
        let is_exported = symbol.is_global() && self.exports.contains(name);
        let binding = match is_exported {
            true if name == REPLACEABLE.as_bytes() => elf::STB_WEAK,
            true => elf::STB_GLOBAL,
            false => elf::STB_LOCAL,
        };
        self.define(id, (section, base + symbol.address()), symbol.size(), binding << 4 | symbol_type);
        Ok(Some(id))
    }

    fn global(&mut self, name: &'a [u8]) -> SymbolId {
        match self.globals.entry(name) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(self.output.add_symbol(undefined(name))),
        }
    }

    /// Defines a symbol, unless an earlier object did: a shared variable comes with each function that uses it.
    fn define(&mut self, id: SymbolId, (section, value): Placement, size: u64, st_info: u8) {
        let symbol = self.output.symbol_mut(id);
        if symbol.is_undefined() {
            symbol.section = write::SymbolSection::Section(section);
            (symbol.value, symbol.size) = (value, size);
            symbol.scope = if st_info >> 4 == elf::STB_LOCAL { SymbolScope::Compilation } else { SymbolScope::Dynamic };
            symbol.flags = SymbolFlags::Elf { st_info, st_other: elf::STV_DEFAULT };
        }
    }

    fn add_table(&mut self, table: &'a Table) {
        let section = self.section(b".rodata", SectionKind::ReadOnlyData, elf::SHF_ALLOC.into());
        let base = self.output.append_section_data(section, &table.bytes, 4);
        for (name, offset) in &table.symbols {
            let id = self.global(name.as_bytes());
            self.define(id, (section, base + offset), 0, elf::STB_LOCAL << 4 | elf::STT_OBJECT);
        }
    }
}

fn undefined(name: &[u8]) -> write::Symbol {
    write::Symbol {
        name: name.to_vec(),
        value: 0,
        size: 0,
        kind: SymbolKind::Unknown,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: write::SymbolSection::Undefined,
        flags: SymbolFlags::Elf { st_info: elf::STB_GLOBAL << 4 | elf::STT_NOTYPE, st_other: elf::STV_DEFAULT },
    }
}

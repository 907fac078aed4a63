//! The functions and data that lowered code refers to by name.

use lathe_dialects::llvm::{address_of, start_as_zeros};
use lathe_dialects::loops::types_of;
use lathe_dialects::{Arith, func};
use lathe_ir::{Attr, Block, Builder, NewOp, Op, Place, Type, Value};
use rustc_hash::FxHashMap;

/// The bytes of a site's record: its line, its column, and the distance to its file's name.
const SITE_BYTES: u32 = 12;

/// The symbols of a module, to which more are added on first use.
pub struct Symbols<'ir> {
    body: Block<'ir>,
    known: FxHashMap<String, Op<'ir>>,
    data: FxHashMap<(Attr<'ir>, u64), String>,
}

/// The type of `size` bytes.
pub fn bytes_type(b: Builder<'_>, size: u64) -> Type<'_> {
    b.ir().fixed_type(&format!("!llvm.array<{size} x i8>"))
}

/// The address of element `index` of an array of `element` at `base`, which must be within the same allocation.
pub fn element_address<'ir>(b: Builder<'ir>, base: Value<'ir>, index: Value<'ir>, element: Type<'ir>) -> Value<'ir> {
    /// Stands for the next operand in the list of indices.
    const OPERAND: i32 = i32::MIN;
    const INBOUNDS: i64 = 3;
    let ir = b.ir();
    let attrs = &[("elem_type", ir.type_attr(element)), ("rawConstantIndices", ir.i32_array_attr(&[OPERAND]))];
    let (operands, results) = (&[base, index], &[base.ty()]);
    let address = b.create(NewOp { operands, results, attrs, ..NewOp::named("llvm.getelementptr") });
    address.set_native_properties(ir.dictionary_attr(&[("noWrapFlags", ir.int_attr(ir.int_type(32), INBOUNDS))]));
    address.result(0)
}

impl<'ir> Symbols<'ir> {
    pub fn new(body: Block<'ir>) -> Self {
        let known = body.ops().into_iter().filter_map(|op| Some((op.symbol()?.to_owned(), op))).collect();
        Self { body, known, data: FxHashMap::default() }
    }

    /// Calls `name`, and declares it if the module does not. Returns the call and the function.
    pub fn call(
        &mut self,
        b: Builder<'ir>,
        name: &str,
        operands: &[Value<'ir>],
        results: &[Type<'ir>],
    ) -> [Op<'ir>; 2] {
        // Upstream's lowering of each call searches the module from its start.
        let declare = || func::declare(Builder::at_start(self.body), name, &types_of(operands), results);
        [func::call(b, name, operands, results), *self.known.entry(name.to_owned()).or_insert_with(declare)]
    }

    /// The address of read-only `bytes`.
    pub fn constant(&mut self, b: Builder<'ir>, bytes: &[u8], align: u64) -> Value<'ir> {
        let (ir, value) = (b.ir(), b.ir().string_attr(bytes));
        if !self.data.contains_key(&(value, align)) {
            let mut names = (self.data.len()..).map(|number| format!("lathe.data.{number}"));
            let name = names.find(|name| !self.known.contains_key(name)).expect("some name is free");
            let global = self.add_global(&name, bytes_type(b, bytes.len() as u64), "private");
            global.set_attr("value", value);
            global.set_attr("constant", ir.unit_attr());
            global.set_attr("unnamed_addr", ir.int_attr(ir.int_type(64), 2));
            global.set_attr("alignment", ir.int_attr(ir.int_type(64), align as i64));
            self.data.insert((value, align), name);
        }
        address_of(b, &self.data[&(value, align)])
    }

    /// The address of `size` zeroed bytes, which all modules share that ask for `key`.
    pub fn variable(&mut self, b: Builder<'ir>, key: &str, size: u64, align: u64) -> Value<'ir> {
        let (ir, name) = (b.ir(), format!("lathe.global.{key}"));
        if !self.known.contains_key(&name) {
            let ty = bytes_type(b, size);
            let global = self.add_global(&name, ty, "linkonce_odr");
            global.set_attr("alignment", ir.int_attr(ir.int_type(64), align as i64));
            start_as_zeros(global, ty);
        }
        address_of(b, &name)
    }

    /// The address of a function or of data, which the linker finds if the module lacks it.
    pub fn address(&mut self, b: Builder<'ir>, name: &str) -> Value<'ir> {
        match self.known.get(name).copied() {
            Some(function) if function.name() == "func.func" => {
                let (inputs, results) = func::signature(function);
                let (results, attrs) =
                    (&[b.ir().function_type(&inputs, &results)], &[("value", b.ir().symbol_attr(name))]);
                let function = b.create(NewOp { results, attrs, ..NewOp::named("func.constant") }).result(0);
                return b.value("builtin.unrealized_conversion_cast", &[function], b.ir().pointer_type());
            }
            Some(_) => {}
            None => _ = self.add_global(name, bytes_type(b, 0), "external"),
        }
        address_of(b, name)
    }

    /// The address of the record that tells the runtime where `site` is.
    pub fn site(&mut self, b: Builder<'ir>, site: &str) -> Value<'ir> {
        let place = Place::parse(site).unwrap_or_else(|| Place { file: site.to_owned(), line: 0, column: 0 });
        if let Some(function) = place.file.strip_prefix('@') {
            let table = self.address(b, &format!("lathe.sites.{function}"));
            let offset = b.size(i64::from(place.line) * i64::from(SITE_BYTES));
            return element_address(b, table, offset, b.ir().int_type(8));
        }
        let record = [place.line, place.column, SITE_BYTES].into_iter().flat_map(u32::to_le_bytes);
        self.constant(b, &record.chain(place.file.bytes()).chain([0]).collect::<Vec<_>>(), 4)
    }

    fn add_global(&mut self, name: &str, ty: Type<'ir>, linkage: &str) -> Op<'ir> {
        let (b, ir) = (Builder::at_end(self.body), self.body.ir());
        let attrs = [
            ("sym_name", ir.string_attr(name)),
            ("global_type", ir.type_attr(ty)),
            ("linkage", ir.fixed_attr(&format!("#llvm.linkage<{linkage}>"))),
        ];
        let global = b.create(NewOp { attrs: &attrs, regions: 1, ..NewOp::named("llvm.mlir.global") });
        self.known.insert(name.to_owned(), global);
        global
    }
}

//! The functions through which C calls a file's own: `main`, and the twins that `llvm.emit_c_interface` asks for.

use lathe_base::{Db, SourceFile};
use lathe_dialects::{Arith, Sign, func};
use lathe_ir::{Builder, Context, Module, NewOp, Op, Type};
use lathe_passes::upstream::{C_INTERFACE, C_PREFIX, add_c_wrapper};

use super::item::{ItemId, interface, module_text, source};
use super::{is_definition, item_named, symbol_of};

/// The function that the made-up function `symbol` calls, if `symbol` is made up.
pub fn wrapped<'db>(db: &'db dyn Db, file: SourceFile, symbol: &str) -> Option<ItemId<'db>> {
    let own = || item_named(db, file, symbol);
    if symbol != "main" {
        let item = item_named(db, file, symbol.strip_prefix(C_PREFIX)?);
        return (has_twin(db, item) && !is_definition(db, own())).then_some(item);
    }
    if is_definition(db, own()) {
        return (symbol_of(db, file, symbol) != symbol).then(own);
    }
    // Upstream's tests often start at `@entry`.
    let entry = item_named(db, file, "entry");
    let takes_nothing = || interface(db, entry).as_ref().is_some_and(|words| words.text.contains("@entry()"));
    (is_definition(db, entry) && takes_nothing()).then_some(entry)
}

#[salsa::tracked(returns(copy))]
pub fn has_twin<'db>(db: &'db dyn Db, item: ItemId<'db>) -> bool {
    let asks = |source: &str| source.trim_start_matches('"').starts_with("func.func") && source.contains(C_INTERFACE);
    is_definition(db, item) && source(db, item).as_deref().is_some_and(asks)
}

/// The module of the made-up function `symbol`, or `None` if it cannot call `item`.
pub fn wrapper<'db>(db: &'db dyn Db, symbol: &str, item: ItemId<'db>, context: &Context) -> Option<Module> {
    let text = module_text(db, item).ok()?;
    let module = Module::parse_unverified(context, text.as_bytes(), &format!("@{symbol}")).ok()?;
    let (callee, ir) = (module.lookup(&symbol_of(db, item.file(db), &item.key(db)[1..]))?, module.ir());
    ir.erase(&[], &callee.region(0).blocks());
    ir.erase(&module.body().ops().into_iter().filter(|&op| op != callee).collect::<Vec<_>>(), &[]);
    callee.remove_attr(C_INTERFACE);
    if callee.name() == "func.func" {
        callee.set_attr("sym_visibility", ir.string_attr("private"));
    } else {
        callee.set_attr("linkage", ir.fixed_attr("#llvm.linkage<external>"));
    }
    if symbol == "main" {
        add_main(callee)?;
    } else {
        add_c_wrapper(callee);
    }
    Some(module)
}

/// An integer result is the exit code. A float is printed, as `mlir-runner` does.
fn add_main(callee: Op<'_>) -> Option<()> {
    let (ir, code) = (callee.ir(), callee.ir().int_type(32));
    let results = results_without_inputs(callee)?;
    let main = func::define(Builder::after(callee), "main", &[code, ir.pointer_type()], &[code]);
    let b = Builder::at_end(main.region(0).entry());
    let call = if callee.name() == "func.func" {
        func::call(b, callee.symbol()?, &[], &results)
    } else {
        let attrs = &[
            ("callee", ir.symbol_attr(callee.symbol()?)),
            ("operandSegmentSizes", ir.i32_array_attr(&[0, 0])),
            ("op_bundle_sizes", ir.i32_array_attr(&[])),
        ];
        b.create(NewOp { results: &results, attrs, ..NewOp::named("llvm.call") })
    };
    let exit_code = match call.results()[..] {
        [] => b.int(code, 0),
        [result] if result.ty().is_index() || result.ty().to_string().starts_with('i') => {
            b.resize(Sign::Unsigned, result, code)
        }
        [result] if matches!(result.ty().float_bits(), Some(32 | 64)) => {
            let double = ir.f64_type();
            let wide = if result.ty() == double { result } else { b.value("arith.extf", &[result], double) };
            func::declare(Builder::after(main), "lathe.print.result", &[double], &[]);
            func::call(b, "lathe.print.result", &[wide], &[]);
            b.int(code, 0)
        }
        _ => return None,
    };
    func::ret(b, &[exit_code]);
    Some(())
}

fn results_without_inputs(function: Op<'_>) -> Option<Vec<Type<'_>>> {
    let ty = function.attr("function_type")?.as_type()?;
    if let Some((inputs, results)) = ty.signature() {
        return inputs.is_empty().then_some(results);
    }
    match ty.to_string().strip_prefix("!llvm.func<")?.strip_suffix(" ()>")? {
        "void" => Some(Vec::new()),
        result => Some(vec![function.ir().parse_type(result).ok()?]),
    }
}

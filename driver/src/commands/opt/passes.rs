//! The passes that `opt` knows, and those that its arguments name.

use std::fmt::Write;

use lathe_compiler::Setup;
use lathe_ir::Context;
use lathe_passes::Stage;

use crate::error::{Error, Result};

/// What `--list-passes` prints.
pub fn pass_list(setup: &Setup) -> String {
    let registry = &setup.registry;
    let width = registry.passes().iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let mut text = "Passes (upstream MLIR's, such as `canonicalize` and `cse`, work too):\n".to_owned();
    for pass in registry.passes() {
        let _ = writeln!(text, "  {:width$}  {}", pass.name, pass.summary);
    }
    text.push_str("\nWhat `build` runs to reach each stage:\n");
    for (name, stage) in
        [("loop", Stage::Loop), ("cfg", Stage::Cfg), ("optimized", Stage::Optimized), ("llvm-dialect", Stage::Llvm)]
    {
        let _ = writeln!(text, "  {name:width$}  {}", registry.pipeline(stage, true).join(","));
    }
    text
}

/// Splits at the commas that are not inside a pass's options or a nested pipeline.
fn split_passes(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(matches!(character, '(' | '{')) - i32::from(matches!(character, ')' | '}'));
        character == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).filter(|pass| !pass.is_empty())
}

/// The passes of `list`, each as the registry runs it on a module. One of upstream's that is for functions is nested.
pub fn resolve_passes(setup: &Setup, context: &Context, list: &str, in_function: bool) -> Result<Vec<String>> {
    let resolve = |pass: &str| {
        let inside = |op: &str| pass.strip_prefix(op)?.trim_start().strip_prefix('(')?.strip_suffix(')');
        if let Some(list) = inside("builtin.module").or(inside("func.func")) {
            return resolve_passes(setup, context, list, inside("func.func").is_some());
        }
        if setup.registry.passes().iter().any(|own| own.name == pass) {
            return Ok(vec![pass.to_owned()]);
        }
        let forms = [pass.to_owned(), format!("func.func({pass})")].into_iter().skip(usize::from(in_function));
        let known = forms.into_iter().find(|form| context.can_run(form));
        known.map(|form| vec![form]).ok_or_else(|| {
            Error::Usage(format!("there is no pass `{pass}`, or its options are wrong; see `lathe opt --list-passes`"))
        })
    };
    Ok(split_passes(list).map(resolve).collect::<Result<Vec<_>>>()?.concat())
}

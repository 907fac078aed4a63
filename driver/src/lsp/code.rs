//! The command that returns the IR or assembly of the function at the cursor.

use clap::ValueEnum;
use lathe_compiler::Failure;
use serde_json::{Value, json};

use super::requests::{Answer, Question};
use crate::cli::Emit;
use crate::commands::build::function_text;
use crate::report::internal_error;

pub const COMMAND: &str = "lathe.functionCode";

/// `null` outside all functions. A function with errors has a `text` of `null`, so the client can keep its last one.
pub fn function_code(&Question { db, program, span, parameters, .. }: &Question<'_>) -> Answer {
    let stage = parameters.stage.as_deref().unwrap_or("optimized");
    let unknown = || format!("`{stage}` is not loop, cfg, optimized, llvm-dialect, llvm-ir or asm");
    let emit = Emit::from_str(stage, false).map_err(|_| unknown())?;
    let print = function_text(emit).ok_or_else(unknown)?;
    let Some(function) = program.functions_at(db, span).pop() else { return Ok(Value::Null) };
    let text = match program.compiles(db, function).then(|| print(program, db, function)) {
        Some(Ok(text)) => Some(text),
        Some(Err(Failure::Internal(fault))) => return Err(internal_error(&fault.to_string())),
        Some(Err(Failure::Input(_))) | None => None,
    };
    let language = match emit {
        Emit::Asm => "asm",
        Emit::LlvmIr => "llvm",
        _ => "mlir",
    };
    Ok(json!({"function": program.language(db).display_name(db, function), "language": language, "text": text}))
}

//! `lathe opt`: IR in, IR out, with the habits of `mlir-opt`.

mod expectations;
pub mod flags;
mod passes;

use lathe_base::{Db, Diagnostic, Options, SourceFile, Span};
use lathe_compiler::{Database, MAX_NESTING, Setup, too_deep};
use lathe_ir::{Context, Message, Module, PrintOptions, Severity};
use lathe_passes::PassContext;

use self::passes::{pass_list, resolve_passes};
use crate::cli::OptArgs;
use crate::error::{Error, Result};
use crate::output::{self, Mode};
use crate::report::Reporter;
use crate::session::{open_input, require_text, target};

const SPLIT_MARKER: &str = "// -----";

pub fn opt(setup: &Setup, reporter: &Reporter<'_>, arguments: &OptArgs) -> Result<()> {
    if arguments.list_passes {
        return reporter.console.out(pass_list(setup));
    }
    if arguments.list_dialects {
        let sections: Vec<_> = setup.registry.dialects().iter().map(|dialect| dialect.reference()).collect();
        return reporter.console.out(sections.join("\n"));
    }
    let options = Options { check_memrefs: arguments.check_memrefs, ..Options::new(target(&arguments.target, None)?) };
    let mut db = Database::new(setup.clone(), options, None);
    let context = db.context();
    if arguments.allow_unregistered_dialect {
        context.allow_unregistered_dialects();
    }
    let passes = arguments.passes.iter().map(|list| resolve_passes(setup, &context, list, false));
    let passes = passes.collect::<Result<Vec<_>>>()?.concat();
    output::protect_inputs(&arguments.output, std::slice::from_ref(&arguments.file))?;
    if arguments.file.extension().is_some_and(|extension| extension == "rs") {
        return Err(Error::Usage("`opt` reads MLIR; get that from `lathe build --emit loop`".to_owned()));
    }
    let file = open_input(&mut db, &arguments.file)?;
    require_text(&db, file)?;
    let job = Job { db: &db, file, context, passes, arguments, reporter };

    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for (first_line, text) in chunks(file.text(&db), arguments.split_input_file) {
        let (printed, messages) = job.run(first_line, text)?;
        results.push(printed);
        if arguments.verify_diagnostics {
            let mismatches = expectations::compare(text, first_line, &messages);
            errors.extend(
                mismatches
                    .into_iter()
                    .map(|(line, what)| Diagnostic::error("L0220", what).label(job.span(line, 1), "")),
            );
        } else {
            for message in &messages {
                match message.severity {
                    Severity::Error => errors.push(job.diagnostic(message)),
                    Severity::Warning => reporter.line("warning", &message.to_string()),
                    Severity::Note | Severity::Remark => reporter.line("note", &message.to_string()),
                }
            }
        }
    }
    // As with `mlir-opt`, the good parts of a split file are printed. A file is replaced only on success.
    if errors.is_empty() || arguments.output.as_os_str() == output::STANDARD_STREAM {
        output::write(
            reporter.console,
            &arguments.output,
            results.join(&format!("{SPLIT_MARKER}\n")).as_bytes(),
            Mode::Data,
        )?;
    }
    if errors.is_empty() { Ok(()) } else { Err(reporter.diagnostics(&db, &errors)) }
}

/// The parts of `text`, each with the number of its first line.
fn chunks(text: &str, split: bool) -> Vec<(u32, &str)> {
    let (mut chunks, mut first_line, mut start, mut offset) = (Vec::new(), 1, 0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate().take_while(|_| split) {
        if line.trim() == SPLIT_MARKER {
            chunks.push((first_line, &text[start..offset]));
            (first_line, start) = (index as u32 + 2, offset + line.len());
        }
        offset += line.len();
    }
    chunks.push((first_line, &text[start..]));
    chunks
}

struct Job<'a> {
    db: &'a Database,
    file: SourceFile,
    context: Context,
    passes: Vec<String>,
    arguments: &'a OptArgs,
    reporter: &'a Reporter<'a>,
}

impl Job<'_> {
    /// The printed result for one chunk, which is empty if there are errors, and all diagnostics.
    fn run(&self, first_line: u32, text: &str) -> Result<(String, Vec<Message>)> {
        let mut module = match self.parse(first_line, text) {
            Ok(module) => module,
            Err(messages) => return Ok((String::new(), messages)),
        };
        let mut context = PassContext::new(self.db.settings());
        let mut messages = self.context.take_messages();
        for (index, pass) in self.passes.iter().enumerate() {
            if self.arguments.print_ir_before_all {
                self.dump("Before", pass, &module);
            }
            let outcome = lathe_compiler::run_pass(self.db, pass, &mut module, &mut context);
            match outcome.map_err(|fault| self.broken(&fault.to_string(), first_line, text, index))? {
                Ok(warnings) => messages.extend(warnings),
                Err(errors) => return Ok((String::new(), [messages, errors].concat())),
            }
            if self.arguments.print_ir_after_all {
                self.dump("After", pass, &module);
            }
        }
        let remarks = context.remarks.iter().filter(|_| self.arguments.remarks);
        let comments: String =
            remarks.map(|remark| format!("// {}\n", remark.to_string().replace('\n', " "))).collect();
        let printed = comments + &self.print(&module);
        if !self.arguments.split_input_file {
            self.reporter.console.keep_until_exit(module);
        }
        Ok((printed, messages))
    }

    fn dump(&self, when: &str, pass: &str, module: &Module) {
        self.reporter.console.err(format!("// -----// IR Dump {when} {pass} //----- //\n{}\n", self.print(module)));
    }

    fn parse(&self, first_line: u32, text: &str) -> std::result::Result<Module, Vec<Message>> {
        let name = self.file.path(self.db).to_string_lossy();
        if let Some(token) = too_deep(text) {
            let place = lathe_ir::Place {
                file: name.into_owned(),
                line: first_line + text[..token].matches('\n').count() as u32,
                column: 1,
            };
            return Err(vec![Message {
                place: Some(place),
                ..Message::error(format!("brackets nest deeper than the limit of {MAX_NESTING}"))
            }]);
        }
        // Blank lines in front give each op its line in the whole file. MLIR knows no `#!` line.
        let text = if text.starts_with("#!") { &text[text.find('\n').unwrap_or(text.len())..] } else { text };
        Module::parse(&self.context, &("\n".repeat(first_line as usize - 1) + text), &name)
    }

    fn print(&self, module: &Module) -> String {
        let text = module
            .op()
            .print(PrintOptions { generic: self.arguments.generic, locations: self.arguments.print_locations });
        if text.ends_with('\n') { text } else { text + "\n" }
    }

    /// The error for the pass at `index`, with the IR that it was given. That is made again, so that the passes that
    /// work need not pay for a copy.
    fn broken(&self, fault: &str, first_line: u32, text: &str, index: usize) -> Error {
        let reproduce = || {
            let mut module = self.parse(first_line, text).ok()?;
            let mut context = PassContext::new(self.db.settings());
            for pass in &self.passes[..index] {
                self.db.setup().registry.run(pass, &mut module, &mut context).ok()?;
            }
            Some(format!(
                "\n// To reproduce, give this to `opt --passes '{}'`:\n{}",
                self.passes[index],
                self.print(&module)
            ))
        };
        Error::Internal(format!("{fault}{}", reproduce().unwrap_or_default()))
    }

    fn diagnostic(&self, message: &Message) -> Diagnostic {
        let span = |message: &Message| {
            let place =
                message.place.as_ref().filter(|place| *place.file == *self.file.path(self.db).to_string_lossy())?;
            Some(self.span(place.line, place.column))
        };
        lathe_compiler::mlir_diagnostic(message, span, Span::new(self.file, 0..0))
    }

    /// The token at a line and a column in bytes.
    fn span(&self, line: u32, column: u32) -> Span {
        let text = self.file.text(self.db);
        let line_start = self
            .file
            .line_starts(self.db)
            .get(line.saturating_sub(1) as usize)
            .map_or(text.len(), |&start| start as usize);
        let start = text.floor_char_boundary(line_start + column.saturating_sub(1) as usize);
        let is_in_token = |character: char| character.is_alphanumeric() || "_.%@#!^\"".contains(character);
        let length = text[start..].find(|character| !is_in_token(character)).unwrap_or(text.len() - start);
        Span::new(self.file, start as u32..(start + length) as u32)
    }
}

//! Lets `opt` take its arguments as `mlir-opt` does: a flag for each pass, and one dash for two.

use std::ffi::OsString;

use clap::CommandFactory;

use crate::cli::Cli;

/// The command line with `--cse` as `--passes=cse`, and `--name=options` as `--passes=name{options}`. The arguments of
/// other commands stay as they are.
pub fn translate(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<_> = arguments.collect();
    if arguments.get(1).is_none_or(|command| command != "opt") {
        return arguments;
    }
    let cli = Cli::command();
    let own = cli.get_arguments().chain(cli.find_subcommand("opt").into_iter().flat_map(|opt| opt.get_arguments()));
    let names = own.flat_map(|it| it.get_long().into_iter().chain(it.get_all_aliases().unwrap_or_default()));
    let known: Vec<_> = names.chain(["help"]).collect();
    for argument in arguments[2..].iter_mut().take_while(|argument| *argument != "--") {
        let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix('-')) else { continue };
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        let is_short = !name.starts_with('-') && (name.len() < 2 || is_short_with_value(name));
        *argument = match (name.trim_start_matches('-'), value) {
            _ if is_short => continue,
            (name, _) if known.contains(&name) => format!("--{}", flag.trim_start_matches('-')),
            (name, Some(options)) => format!("--passes={name}{{{options}}}"),
            (name, None) => format!("--passes={name}"),
        }
        .into();
    }
    arguments
}

/// As in `-j4` and `-oout.mlir`. The name of a pass has no digit there, and no dot or slash.
fn is_short_with_value(flag: &str) -> bool {
    flag.strip_prefix('j').is_some_and(|count| count.parse::<usize>().is_ok()) || flag.contains(['.', '/'])
}

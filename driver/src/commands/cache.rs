//! `lathe cache`.

use crate::cache;
use crate::cli::{CacheAction, CacheArgs};
use crate::console::Console;
use crate::error::{Context, Error, Result};

pub fn cache(console: &Console, arguments: &CacheArgs) -> Result<()> {
    let no_home = || Error::Message("there is no home folder to hold a cache; name one with `--cache-dir`".to_owned());
    let folder = arguments.location.folder().ok_or_else(no_home)?;
    let name = folder.display();
    let usage = cache::usage(&folder).cannot(format_args!("read the cache in `{name}`"))?;
    let (entries, size) = (usage.entries, usage.bytes as f64 / f64::from(1 << 20));
    let text = match arguments.action {
        CacheAction::Show => {
            format!(
                "folder   {name}\nentries  {entries}\nsize     {size:.1} MiB of at most {} MiB\n",
                arguments.location.cache_limit
            )
        }
        CacheAction::Clear => {
            cache::clear(&folder).cannot(format_args!("clear the cache in `{name}`"))?;
            format!("removed {entries} entries ({size:.1} MiB) from {name}\n")
        }
    };
    console.out(text)
}

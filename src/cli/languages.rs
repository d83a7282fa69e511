//! `caddie languages`

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::{Status, print};
use crate::run::{Languages, Runtime};
use crate::{files, text};

#[derive(clap::Args)]
#[command(after_help = "\
To add a language or change one, write ~/.config/caddie/languages.toml, or name
another file in CADDIE_LANGUAGES. docs/languages.md describes it.")]
pub struct Args {
    /// Print one JSON object for each language
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let languages = Languages::load()?;
    let look_for = |language| {
        let runtime = Runtime::find(language).ok();
        let version = runtime.as_ref().and_then(|runtime| runtime.version(language));
        (runtime.map(|runtime| runtime.executable), version)
    };
    let found: Vec<_> = languages.all().par_iter().map(look_for).collect();
    let mut rows =
        vec![["language", "files", "functions", "version", "runtime"].map(String::from).to_vec()];
    for (language, (runtime, version)) in languages.all().iter().zip(found) {
        if args.json {
            print::json(&json!({
                "language": language.name,
                "title": language.title,
                "extensions": language.extensions,
                "functions": language.functions,
                "installed": runtime.is_some(),
                "version": version,
                "runtime": runtime.map(|path| path.to_string_lossy().into_owned()),
                "install": Runtime::remedy(language),
            }))?;
            continue;
        }
        let extensions: Vec<String> =
            language.extensions.iter().map(|extension| format!(".{extension}")).collect();
        let (version, place) = match runtime {
            Some(path) => (version.unwrap_or("unknown".into()), files::name(&path)),
            None => ("missing".into(), format!("to get it: {}", Runtime::remedy(language))),
        };
        let functions = if language.functions { "yes" } else { "no" };
        rows.push(
            [&*language.name, &extensions.join(" "), functions, &version, &place]
                .map(text::escape)
                .to_vec(),
        );
    }
    if !args.json {
        print::table(&rows)?;
    }
    Ok(Status::Done)
}

//! Lists the files of `languages/`, which `src/main.rs` embeds.

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    let mut rows = String::new();
    for path in glob::glob("languages/*/**/*")? {
        let path = path?;
        if path.is_file() {
            let name = path.strip_prefix("languages")?;
            let place = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?})"#);
            rows += &format!("({name:?}, include_bytes!({place})),");
        }
    }
    Ok(fs::write(env::var("OUT_DIR")? + "/languages.rs", format!("&[{rows}]"))?)
}

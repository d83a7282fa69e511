//! Lists the files of `languages/`, which `src/main.rs` embeds, and says how to link.

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    // Loaded at a random address, the binary has tens of thousands of pointers to be rewritten on
    // each start, which takes longer than a small `solve`. Its stack, heap and libraries stay random.
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|all| all.contains("crt-static"));
    if env::var("TARGET")?.ends_with("-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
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

//! What the tests share: running caddie in a temporary folder, and skipping loudly.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub const CADDIE: &str = env!("CARGO_BIN_EXE_caddie");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file under `tests/fixtures`.
pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(repository("tests/fixtures").join(path)).unwrap()
}

/// A temporary working folder.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A copy of a folder under `tests/fixtures`.
    pub fn copy_of(folder: &str) -> Self {
        let (desk, stored) = (Self::new(), repository("tests/fixtures").join(folder));
        let paths =
            walkdir::WalkDir::new(&stored).into_iter().map(|item| item.unwrap().into_path());
        for file in paths.filter(|path| path.is_file()) {
            let name = file.strip_prefix(&stored).unwrap().to_str().unwrap();
            desk.write(name, std::fs::read(&file).unwrap());
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command that runs in this folder, away from the developer's own settings.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env_remove("CADDIE_LANGUAGES").env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
        Ran::of(Command::from_std(self.command(CADDIE)).args(arguments).write_stdin(stdin.as_ref()))
    }

    /// Saves a source, judges it, and gives the JSON report.
    pub fn judge(
        &self,
        challenge: &str,
        name: &str,
        source: impl AsRef<[u8]>,
        options: &[&str],
    ) -> Value {
        self.write(name, source)
            .run(&[&["judge", challenge, name, "--json"], options].concat())
            .json()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// Asserts the exit code, and that `words` are on standard output, or on standard error for 2.
    #[track_caller]
    pub fn expect(&self, code: i32, words: &str) -> &Self {
        let text = if code == 2 { &self.stderr } else { &self.stdout };
        let Self { stdout, stderr, .. } = self;
        assert!(
            self.code == code && text.contains(words),
            "wanted {code} and {words:?}, got {}:\n{stdout}{stderr}",
            self.code
        );
        self
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let [object] =
            self.json_lines().try_into().unwrap_or_else(|_| panic!("not one object: {self:?}"));
        object
    }
}

/// Says that the test cannot run here. In CI that is a failure.
pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "a test may not be skipped in CI: {why}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    // Written past the test harness, which hides what a passing test prints.
    std::io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
}

pub fn is_installed(language: &str) -> bool {
    static KNOWN: LazyLock<Mutex<HashMap<String, bool>>> = LazyLock::new(Mutex::default);
    let ask = || Desk::new().run(&["languages", "--json", language]).json()["installed"] == true;
    *KNOWN.lock().unwrap().entry(language.into()).or_insert_with(ask)
}

/// Whether all these languages are installed. If not, the test is reported as skipped.
pub fn has(languages: &[&str]) -> bool {
    let missing = languages.iter().find(|name| !is_installed(name));
    missing.inspect(|name| skip(&format!("{name} is not installed"))).is_none()
}

/// A text as people and Windows save it: each of these must read the same as the clean one.
pub fn as_people_save(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        ("no final newline", text.trim_end_matches('\n').into()),
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{crlf}").into()),
        ("UTF-16 LE", utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("blank lines around", format!("\n \n{text}\n\n").into()),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
    ]
}

/// Whether this program is on the `PATH`. If not, the test is reported as skipped.
pub fn has_tool(name: &str) -> bool {
    which::which(name).inspect_err(|_| skip(&format!("{name} is not installed"))).is_ok()
}

//! What each package manager is asked to do.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use caddie_lang::table::Manager;
use itertools::Itertools;

/// How many of a failed manager's last lines are shown.
const LINES_SHOWN: usize = 12;

/// The program that does a manager's work on this machine.
pub fn program(manager: Manager) -> Result<PathBuf> {
    let (names, remedy): (&[&str], _) = match manager {
        Manager::Conda => (&["micromamba", "mamba", "conda"], "https://mamba.readthedocs.io"),
        Manager::Pip => (&["python3"], "caddie install python3"),
        Manager::Npm => (&["npm"], "https://nodejs.org"),
        Manager::Cargo => (&["cargo"], "https://rustup.rs"),
        Manager::Apt => (&["apt-get"], "use Debian or Ubuntu, or your own system's package"),
    };
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.with_context(|| {
        format!("it needs {} on the PATH\n  to get that: {remedy}", names.join(" or "))
    })
}

/// The packages, with the first at `version`.
pub fn at_version(manager: Manager, packages: &[String], version: Option<&str>) -> Vec<String> {
    let mut packages = packages.to_vec();
    if let Some((first, version)) = packages.first_mut().zip(version) {
        // The name of an npm package may itself start with `@`.
        let end = first.char_indices().skip(1).find(|(_, sign)| "=<>@".contains(*sign));
        let name = &first[..end.map_or(first.len(), |(at, _)| at)];
        *first = match manager {
            Manager::Pip => format!("{name}=={version}.*"),
            Manager::Npm => format!("{name}@{version}"),
            Manager::Cargo => format!("{name}@={version}"),
            Manager::Conda | Manager::Apt => format!("{name}={version}"),
        };
    }
    packages
}

/// The commands that install packages. All but Debian's go into `folder`.
pub fn commands(manager: Manager, packages: &[String], folder: &Path) -> Result<Vec<Command>> {
    let program = program(manager)?;
    let command = |program: &Path, words: &[&str]| {
        let mut command = Command::new(program);
        for &word in words {
            if word == "{folder}" {
                command.arg(folder)
            } else {
                command.arg(word)
            };
        }
        command.env("DEBIAN_FRONTEND", "noninteractive");
        command
    };
    let mut commands = match manager {
        Manager::Conda => {
            let channel = ["--override-channels", "--channel", "conda-forge"];
            vec![command(
                &program,
                &[&["create", "--yes", "--prefix", "{folder}"], &channel[..]].concat(),
            )]
        }
        Manager::Pip => vec![
            command(&program, &["-m", "venv", "{folder}"]),
            command(&folder.join("bin/pip"), &["install", "--disable-pip-version-check"]),
        ],
        Manager::Npm => vec![command(
            &program,
            &["install", "--global", "--prefix", "{folder}", "--no-audit", "--no-fund"],
        )],
        Manager::Cargo => vec![command(&program, &["install", "--locked", "--root", "{folder}"])],
        Manager::Apt => {
            let install = ["install", "--yes", "--no-install-recommends"];
            let wait = ["-o", "DPkg::Lock::Timeout=600"];
            vec![command(&program, &["update"]), command(&program, &[&install[..], &wait].concat())]
        }
    };
    commands.last_mut().map(|last| last.args(packages));
    Ok(commands)
}

/// Runs a manager, and hands on each line that it prints.
pub fn run(mut command: Command, on_line: &dyn Fn(&str)) -> Result<()> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().to_owned();
    let (output, writer) = io::pipe()?;
    let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn();
    let mut child = child.with_context(|| format!("cannot run {}", name.display()))?;
    // The command holds the pipe open.
    drop(command);
    let mut lines = Vec::new();
    for line in BufReader::new(output).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_owned();
        on_line(&line);
        lines.extend((!line.is_empty()).then_some(line));
    }
    let status = child.wait()?;
    let last = lines.iter().tail(LINES_SHOWN).map(|line| format!("\n  {line}")).join("");
    ensure!(status.success(), "{} failed, with {status}{last}", name.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_replaces_that_of_the_first_package() {
        for (manager, package, expected) in [
            (Manager::Conda, "python=3", "python=3.8"),
            (Manager::Pip, "hy==1.3.1", "hy==3.8.*"),
            (Manager::Npm, "@danielx/civet@0.11.17", "@danielx/civet@3.8"),
            (Manager::Cargo, "uiua", "uiua@=3.8"),
        ] {
            let packages = at_version(manager, &[package.into(), "more".into()], Some("3.8"));
            assert_eq!(packages, [expected, "more"]);
        }
    }
}

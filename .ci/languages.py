"""Installs each language of languages/ that has a package and is missing: languages.py TOOLS.

Debian's packages go to the system. Each of the others gets a folder under TOOLS, and a link
to its command in TOOLS/bin, which must be on the PATH.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Language:
    name: str
    commands: list[str]
    manager: str
    packages: list[str]


def missing() -> list[Language]:
    languages = []
    for path in sorted(Path(__file__).parent.parent.glob("languages/*/language.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        commands = [table["beside"]] if "beside" in table else table["commands"]
        if "packages" in table and not any(map(shutil.which, commands)):
            manager, packages = next(iter(table["packages"].items()))
            languages.append(Language(path.parent.name, commands, manager, packages))
    return languages


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def from_debian(languages: list[Language]) -> None:
    if not languages:
        return
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = apt if os.geteuid() == 0 else ["sudo", *apt]
    # Waiting for the disk after each file takes longer than unpacking it.
    options = ["-o", "DPkg::Lock::Timeout=600", "-o", "DPkg::Options::=--force-unsafe-io"]
    packages = [package for language in languages for package in language.packages]
    run(*apt, "update")
    run(*apt, *options, "install", "--no-install-recommends", *packages)


def into_folder(language: Language, tools: Path) -> None:
    folder = tools / "languages" / language.name
    shutil.rmtree(folder, ignore_errors=True)
    if language.manager == "pip":
        run(sys.executable, "-m", "venv", folder)
    install: dict[str, list[str | Path]] = {
        "pip": [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check"],
        "npm": ["npm", "install", "--global", "--prefix", folder, "--no-audit", "--no-fund"],
        "conda": ["micromamba", "create", "--yes", "--prefix", folder, "--channel", "conda-forge"],
        "cargo": ["cargo", "install", "--quiet", "--locked", "--root", folder],
    }
    run(*install[language.manager], *language.packages)
    link = tools / "bin" / language.commands[0]
    link.parent.mkdir(exist_ok=True)
    link.unlink(missing_ok=True)
    # conda-forge's script for PowerShell does not work through a link, and .NET has none.
    places = [folder / part / link.name for part in (language.name, "bin", f"lib/{link.name}")]
    link.symlink_to(next(place for place in places if place.is_file()))


def main() -> None:
    tools, languages = Path(sys.argv[1]).absolute(), missing()
    print("installing:", " ".join(language.name for language in languages) or "no language")
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(from_debian, [it for it in languages if it.manager == "apt"])]
        jobs += [pool.submit(into_folder, it, tools) for it in languages if it.manager != "apt"]
    for job in jobs:
        job.result()


main()

//! The manual hangs together: each link leads to a file and a heading, and each page is listed.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::repository;

fn pages() -> Vec<PathBuf> {
    let matching = |pattern| glob::glob(repository(pattern).to_str().unwrap()).unwrap().flatten();
    ["*.md", "docs/**/*.md", "*/README.md"].into_iter().flat_map(matching).collect()
}

/// A page's links and pictures, and the anchors that GitHub gives its headings.
fn read(page: &Path) -> (Vec<String>, HashSet<String>) {
    let text = fs::read_to_string(page).unwrap();
    let (mut links, mut anchors, mut heading) = (Vec::new(), HashSet::new(), String::new());
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.to_string());
            }
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.insert(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    (links, anchors)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages() {
        for link in read(&page).0.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !(target.exists() && (anchor.is_empty() || read(&target).1.contains(anchor))) {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 100 && broken.is_empty(), "{checked} links; broken: {broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let (_, index) = readme.split_once("\n## Manual\n").unwrap();
    for page in pages() {
        if let Ok(name) = page.strip_prefix(repository("docs")) {
            assert!(index.contains(&format!("](docs/{})", name.display())), "{name:?}");
        }
    }
}

//! What is around every page.

use caddie_lang::text;
use maud::{DOCTYPE, Markup, html};

use crate::contest::{Contest, Phase};

pub const STYLE: &str = include_str!("style.css");

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
    %3Cpath fill='%23178049' d='M3 1h2l9 4-9 4v6H3z'/%3E%3C/svg%3E";

const SECTIONS: [(&str, &str); 4] = [
    ("Challenges", "/"),
    ("Board", "/board"),
    ("Practice", "/practice"),
    ("History", "/submissions"),
];

/// A served contest, and who is looking at it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub contest: &'a Contest,
    pub entrant: Option<&'a str>,
}

impl Frame<'_> {
    /// `section` is the address in the menu under which the page falls.
    pub(super) fn page(&self, title: &str, section: &str, main: Markup) -> Markup {
        let contest = text::escape(self.contest.title());
        let head = html! {
            link rel="stylesheet" href="/style.css";
            script type="module" src="/caddie.js" {}
        };
        let body = html! {
            a.skip href="#main" { "Skip to the content" }
            header {
                a.brand href="/" { (contest) }
                nav aria-label="Site" {
                    @for (name, address) in SECTIONS {
                        a href=(address) aria-current=[(address == section).then_some("page")] { (name) }
                    }
                }
                @if let Some(name) = self.entrant {
                    form.entrant method="post" action="/leave" {
                        bdi { (name) }
                        button.quiet { "Sign out" }
                    }
                }
            }
            main #main {
                p #offline .notice.bad role="status" hidden {
                    "The server cannot be reached, so this page may be out of date. Still trying."
                }
                div #phase data-live { (self.phase()) }
                (main)
            }
        };
        document(&format!("{} · {contest}", text::escape(title)), head, body)
    }

    fn phase(&self) -> Markup {
        let schedule = self.contest.rules.schedule;
        let words = match (self.contest.phase(), schedule.start, schedule.freeze, schedule.end) {
            (Phase::Before, Some(start), ..) => format!("The contest starts on {start}."),
            (Phase::Open, _, _, Some(end)) => format!("The contest ends on {end}."),
            (Phase::Frozen, _, Some(freeze), end) => {
                let end = end.map(|end| format!(" until {end}")).unwrap_or_default();
                format!("The board has been frozen since {freeze}. Submissions still count{end}.")
            }
            (Phase::Over, ..) => {
                "The contest is over. The code of every ranked entry is open.".into()
            }
            _ => return html! {},
        };
        html! { p.notice { (words) } }
    }
}

pub fn document(title: &str, head: Markup, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href=(ICON);
                (head)
            }
            body { (body) }
        }
    }
}

/// A table that scrolls sideways on a narrow screen. A heading that starts with `#` is of numbers.
pub fn table(name: &str, headings: &[&str], rows: Markup) -> Markup {
    html! {
        div.scroll {
            table aria-label=(name) {
                thead { tr {
                    @for heading in headings {
                        @let of_numbers = heading.strip_prefix('#');
                        th.number[of_numbers.is_some()] scope="col" { (of_numbers.unwrap_or(heading)) }
                    }
                } }
                tbody { (rows) }
            }
        }
    }
}

/// Bytes with their line breaks, and with escapes for what cannot be seen.
pub fn block(bytes: &[u8]) -> Markup {
    html! {
        @if bytes.is_empty() {
            pre.muted { "(nothing)" }
        } @else {
            // A browser drops a line break straight after <pre>, but not after <code>.
            pre { code { (text::escape_lines(bytes)) } }
        }
    }
}

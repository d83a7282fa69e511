//! One submission, and an entrant's list of them.

use caddie_judge::entry::Entry;
use caddie_lang::text::escape;
use maud::{Markup, html};

use super::address;
use super::board::{language, unit};
use super::feedback::{badge, details};
use super::frame::{Frame, block, table};
use crate::contest::Feedback;
use crate::contest::live::Submission;

/// The verdict, or that it is still to come. The page asks more often while it is.
pub fn verdict(frame: Frame, submission: &Submission, feedback: Option<&Feedback>) -> Markup {
    let metric = frame.contest.rules.count;
    html! { section.card.verdict data-waiting[submission.waiting] {
        h2 role="status" {
            (badge(&submission.state())) " " (metric.describe(submission.mark.score(metric))) " in " (escape(&submission.mark.title))
        }
        @match (submission.waiting, &submission.verdict) {
            (true, None) => p.muted { "It is stored, and will be judged in its turn. You need not stay." },
            (true, Some(_)) => p.muted { "It is being judged again, so this may change." },
            _ => {}
        }
        @for remark in &submission.mark.remarks { p.muted { (escape(remark)) } }
        (details(submission.reason.as_deref(), feedback.unwrap_or(&Feedback::default())))
    } }
}

pub fn submission(
    frame: Frame,
    submission: &Submission,
    entry: &Entry,
    feedback: Option<&Feedback>,
) -> Markup {
    let title = format!("Submission {}", submission.id);
    let settings = &entry.settings;
    let parts = [
        ("Header", settings.header.clone()),
        ("Footer", settings.footer.clone()),
        ("Flags", settings.flags_line()),
        ("Alphabet", settings.chars.clone()),
        ("Function", settings.function.clone()),
    ];
    let is_own = frame.entrant == Some(&submission.author);
    let main = html! {
        h1 { (title) }
        p.muted {
            "For " a href=(address::challenge(&submission.challenge)) { (escape(&submission.challenge)) }
            " by " bdi { (escape(&submission.mark.author)) } ", " (submission.time.to_string())
        }
        div #verdict data-live { (verdict(frame, submission, feedback)) }
        section.card.source {
            h2 { "Source" }
            (block(&entry.source))
            @for (name, text) in parts { @if let Some(text) = text { h3 { (name) } (block(text.as_bytes())) } }
        }
    };
    frame.page(&title, if is_own { "/submissions" } else { "/board" }, main)
}

/// `names_challenge` is false where all are for one challenge.
pub fn list(frame: Frame, submissions: &[Submission], names_challenge: bool) -> Markup {
    let metric = frame.contest.rules.count;
    let mut headings = vec!["#No.", "Challenge", "Verdict", unit(metric), "Language", "Time"];
    headings.retain(|heading| names_challenge || !["Challenge", "Time"].contains(heading));
    let rows = html! { @for submission in submissions { tr data-waiting[submission.waiting] {
        td.number { a href=(address::submission(submission.id)) { (submission.id) } }
        @if names_challenge { td { (escape(&submission.challenge)) } }
        td { (badge(&submission.state())) }
        td.number { (submission.mark.score(metric)) }
        td { (language(&submission.mark)) }
        @if names_challenge { td.muted.time { (submission.time.to_string()) } }
    } } };
    html! {
        @if submissions.is_empty() {
            p.empty { "You have submitted nothing yet." }
        } @else {
            (table("Your submissions", &headings, rows))
        }
    }
}

pub fn history(frame: Frame, submissions: &[Submission]) -> Markup {
    let main = html! {
        h1 { "Your submissions" }
        section #history .card data-live { (list(frame, submissions, true)) }
    };
    frame.page("Your submissions", "/submissions", main)
}

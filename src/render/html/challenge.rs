//! A challenge's page: its rules and examples beside the form for an answer.

use caddie_judge::challenge::Spec;
use caddie_judge::entry::Encoding;
use caddie_lang::table::Language;
use caddie_lang::text::escape;
use maud::{Markup, html};

use super::address;
use super::board::View;
use super::feedback::{exhibit, pictures};
use super::frame::{Frame, block};
use super::prose::prose;
use super::submission::{list, verdict};
use crate::contest::live::Submission;
use crate::contest::{Board, Feedback, Phase, Problem};

const LEADERS: usize = 5;

/// `own` are the entrant's latest submissions, the newest first, and `feedback` is on that one.
pub fn challenge(
    frame: Frame,
    problem: &Problem,
    board: &Board,
    languages: &[&Language],
    own: &[Submission],
    feedback: Option<&Feedback>,
) -> Markup {
    let (name, spec) = (problem.title(), problem.public().map(|challenge| challenge.spec()));
    let view = View { board, frame: Some(frame), language: None };
    let rules = spec.map_or("", |spec| &spec.rules);
    let untitled = rules.strip_prefix(&format!("# {name}\n")).unwrap_or(rules);
    let main = html! {
        h1 { (escape(&name)) }
        p.jump { a href="#answer" { "Go to your answer" } }
        div.halves {
            div {
                section.card.prose aria-label="Rules" { (prose(untitled)) }
                @if !problem.examples().is_empty() { section.card {
                    h2 { "Examples" }
                    @for example in problem.examples() { div.exhibits {
                        (exhibit("Input", block(&example.input)))
                        (exhibit("Output", block(&example.answer)))
                        (pictures("Picture", &example.pictures))
                    } }
                    p { a href=(address::practice(&name)) { "Check an output of your own" } }
                } }
            }
            div {
                section #answer .card {
                    h2 { "Your answer" }
                    @match (frame.entrant, spec) {
                        _ if frame.contest.phase() == Phase::Over => p.empty { "No more answers are taken." },
                        _ if languages.is_empty() => p.empty { "The server has none of the contest's languages." },
                        (Some(_), Some(spec)) => (form(frame, &name, spec, languages, own.first())),
                        _ => p.empty { "To submit, open the invitation link that the host sent you." },
                    }
                }
                div #verdict data-live aria-live="polite" {
                    @if let Some(latest) = own.first() { (verdict(frame, latest, feedback)) }
                }
                section #leaders .card data-live { h2 { "Leaders" } (view.ranking(&name, LEADERS)) }
                @if frame.entrant.is_some() {
                    section #history .card data-live { h2 { "Your latest" } (list(frame, own, false)) }
                }
            }
        }
    };
    frame.page(&name, "/", main)
}

fn form(
    frame: Frame,
    challenge: &str,
    spec: &Spec,
    languages: &[&Language],
    latest: Option<&Submission>,
) -> Markup {
    let rules = &frame.contest.rules;
    html! {
        noscript { p.notice.bad { "Submitting needs JavaScript." } }
        form #entry data-challenge=(challenge) data-limit=(rules.limits.source_bytes) {
            div.fields {
                label { "Language"
                    select name="language" {
                        @for language in languages {
                            @let page = Encoding::of_language(&language.name).and_then(Encoding::page);
                            option value=(language.name) data-extensions=(language.extensions.join(" "))
                                data-page=[page.map(|page| serde_json::json!(page).to_string())]
                                selected[latest.is_some_and(|latest| latest.language == language.name)] { (language.title) }
                        }
                    }
                }
                @if !rules.forbids("flags") {
                    label { "Flags" (code_field("flags", "none", "")) }
                }
                @if !spec.symbols.is_empty() && !rules.forbids("chars") {
                    label { "Alphabet" (code_field("chars", &escape(&spec.symbols), "")) }
                }
            }
            label { "Source"
                textarea name="source" rows="9" spellcheck="false" autocapitalize="off" autocorrect="off"
                    autocomplete="off" aria-describedby="count" {}
            }
            div.actions {
                button { "Submit" }
                label.upload { "Upload a file" input type="file" name="file"; }
                output #count aria-live="off" { "0 bytes, 0 characters" }
            }
            p #refusal .notice.bad role="alert" hidden {}
            p.hint { kbd { "Ctrl" } "+" kbd { "Enter" } " submits. Flags are free if they are plain switches, and counted if not." }
        }
    }
}

/// A one-line field in which a phone must correct nothing.
pub fn code_field(name: &str, placeholder: &str, value: &str) -> Markup {
    html! {
        input.code type="text" name=(name) placeholder=(placeholder) value=(value) spellcheck="false"
            autocapitalize="off" autocorrect="off" autocomplete="off";
    }
}

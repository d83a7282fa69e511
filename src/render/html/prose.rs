//! A challenge's rules, from Markdown. Raw HTML stays text, and nothing is loaded from elsewhere.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

pub fn prose(markdown: &str) -> Markup {
    let mut is_link_kept = false;
    let lower = |level: HeadingLevel| HeadingLevel::try_from(level as usize + 1).unwrap_or(level);
    let safe = |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        // What is left of an image is its description.
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_link_kept =
                ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
            is_link_kept.then_some(event)
        }
        Event::End(TagEnd::Link) => is_link_kept.then_some(event),
        // The page has its own first heading.
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Some(Event::Start(Tag::Heading { level: lower(level), id, classes, attrs }))
        }
        Event::End(TagEnd::Heading(level)) => Some(Event::End(TagEnd::Heading(lower(level)))),
        // Alignment is written as inline style, which the pages' policy forbids.
        Event::Start(Tag::Table(columns)) => {
            Some(Event::Start(Tag::Table(vec![Alignment::None; columns.len()])))
        }
        _ => Some(event),
    };
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut page = String::new();
    html::push_html(&mut page, events.filter_map(safe));
    PreEscaped(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_can_neither_run_nor_load_anything() {
        let rules = "<script>a()</script>\n\n<b>b</b> [c](javascript:c()) ![d](https://example.org/d) \
                     <javascript:e()> [f](https://example.org/\"f)";
        let expected = "<p>&lt;script&gt;a()&lt;/script&gt;\n</p>\n<p>&lt;b&gt;b&lt;/b&gt; c d \
                        javascript:e() <a href=\"https://example.org/%22f\">f</a></p>\n";
        assert_eq!(prose(rules).0, expected);
    }
}

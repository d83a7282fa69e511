//! Rewrites a statement from Markdown into LaTeX.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::regex;

/// Knows headings, paragraphs, lists, emphasis and code. Of the rest it keeps the text.
pub fn statement(title: &str, markdown: &str) -> String {
    let mut latex = format!("\\problemname{{{}}}\n\n", escape(title));
    let mut is_verbatim = false;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => latex += "\\section*{",
            Event::End(TagEnd::Heading(_)) => latex += "}\n\n",
            Event::End(TagEnd::Paragraph) => latex += "\n\n",
            Event::Start(Tag::CodeBlock(_)) => {
                is_verbatim = true;
                latex += "\\begin{verbatim}\n";
            }
            Event::End(TagEnd::CodeBlock) => {
                is_verbatim = false;
                latex += "\\end{verbatim}\n\n";
            }
            Event::Start(Tag::List(first)) => {
                latex += &format!("\\begin{{{}}}\n", list(first.is_some()))
            }
            Event::End(TagEnd::List(is_numbered)) => {
                latex += &format!("\\end{{{}}}\n\n", list(is_numbered))
            }
            // The braces keep a `[` at the start of an item from being taken for its label.
            Event::Start(Tag::Item) => latex += "\\item{} ",
            Event::Start(Tag::Emphasis) => latex += "\\emph{",
            Event::Start(Tag::Strong) => latex += "\\textbf{",
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => latex += "}",
            Event::End(TagEnd::Item) => latex += "\n",
            Event::Html(html) => latex += &escape(&regex!("<[^<>]*>").replace_all(&html, "")),
            // Only these exact characters end the block, and what followed them would be run.
            Event::Text(text) if is_verbatim => {
                latex += &text.replace("\\end{verbatim}", "\\end {verbatim}")
            }
            Event::Text(text) => latex += &escape(&text),
            Event::Code(text) => latex += &format!("\\texttt{{{}}}", escape(&text)),
            Event::SoftBreak | Event::HardBreak => latex += "\n",
            _ => {}
        }
    }
    format!("{}\n", latex.trim_end())
}

fn list(is_numbered: bool) -> &'static str {
    if is_numbered { "enumerate" } else { "itemize" }
}

fn escape(text: &str) -> String {
    let escape = |c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' | '^' | '~' => format!("\\symbol{{{}}}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn special_characters_are_escaped_except_in_a_code_block() {
        let latex = super::statement("A & B", "50% are\n`#`:\n\n    #.\n     #\n\n## Input\n");
        let expected = "\\problemname{A \\& B}\n\n50\\% are\n\\texttt{\\#}:\n\n\
            \\begin{verbatim}\n#.\n #\n\\end{verbatim}\n\n\\section*{Input}\n";
        assert_eq!(latex, expected);
    }

    #[test]
    fn lists_and_emphasis_stay_and_a_code_block_cannot_end_itself() {
        let latex = super::statement("A", "- *a*\n- **b**\n\n```\n\\end{verbatim}\n```");
        let expected = "\\begin{itemize}\n\\item{} \\emph{a}\n\\item{} \\textbf{b}\n\\end{itemize}\n\n\
            \\begin{verbatim}\n\\end {verbatim}\n\\end{verbatim}\n";
        assert!(latex.ends_with(expected), "{latex}");
    }
}

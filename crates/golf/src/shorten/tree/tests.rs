use caddie_lang::table::Languages;

use super::Rewriter;
use crate::shorten::Idioms;
use crate::shorten::syntax::Code;

#[test]
fn each_rule_makes_the_second_half_of_its_example_from_the_first() {
    let languages = Languages::load().unwrap();
    let faults = ["python3", "javascript", "ruby", "perl", "c"].map(|it| faults(&languages, it));
    assert!(faults.concat().is_empty(), "{}", faults.concat().join("\n"));
}

fn faults(languages: &Languages, language: &str) -> Vec<String> {
    let own = languages.named(language).unwrap();
    let syntax = Idioms::load(own, languages, &[]).unwrap().syntax;
    let rewriter = match Rewriter::of(own) {
        Ok(rewriter) => rewriter.unwrap(),
        Err(error) => return vec![format!("{error:#}")],
    };
    assert!(rewriter.rules.len() >= 15, "{language}");
    let mut faults = Vec::new();
    for (name, rule) in &rewriter.rules {
        let (before, after) = &rule.written.example;
        let source =
            rewriter.outline(before.as_bytes()).unwrap_or_else(|| panic!("{language} {name}"));
        let free = Code::new(source.text.clone(), &syntax).free_names();
        let edits = rewriter.edits_of(rule, &source, &free);
        let results = edits.iter().map(|edit| syntax.minify(&edit.apply(&source.text)));
        let results: Vec<_> = results.map(|it| String::from_utf8(it).unwrap()).collect();
        if !results.contains(after) {
            faults.push(format!("{language} {name}: wanted {after:?}, got {results:?}"));
        }
    }
    faults
}

//! Outputs that stand under their inputs with nothing between them, as pictures often do.

use regex::regex;

use super::group::{Group, Posted};
use super::output::block;
use crate::exchange::import::page::{Line, Section, Style, joined, text_of};
use crate::exchange::import::values::arguments::commonest;
use crate::exchange::import::values::column::items;

/// Blocks under captions such as `n = 3`, `3:` and "For the input 3:".
pub fn find_captioned(lines: &[Line]) -> Vec<Group> {
    let captions: Vec<_> =
        (0..lines.len()).filter_map(|index| Some((index, caption(&lines[index])?))).collect();
    let case = |(place, &(index, input)): (usize, &(usize, &str))| {
        let output =
            block(&lines[index + 1..captions.get(place + 1).map_or(lines.len(), |next| next.0)]);
        let last = output.last().filter(|_| {
            !output[0].is_commentary() && !output[0].is_heading() && output[0].style != Style::Prose
        })?;
        let output = text_of(output.iter().map(|line| &*line.text));
        let output = regex!(r"(?i)^(output|result|out):( +|\n+)").replace(&output, "").into();
        Some(Posted {
            lines: lines[index].number..=last.number,
            inputs: vec![input.into()],
            output,
        })
    };
    let cases: Vec<_> = captions.iter().enumerate().filter_map(case).collect();
    // Assignments to different names are a program.
    let name =
        |case: &Posted| case.inputs[0].split_once('=').map(|(name, _)| name.trim().to_lowercase());
    let names: Vec<_> = cases.iter().filter_map(name).collect();
    let is_believed = names.iter().all(|name| *name == names[0])
        && cases.len() > 1
        && cases.len() * 2 > captions.len();
    let group = || Group::new("outputs under their inputs", lines[0].section, cases);
    is_believed.then(group).flatten().into_iter().collect()
}

fn caption(line: &Line) -> Option<&str> {
    let sentence = regex!(
        r"(?xi)^\s*(?:(?:for|given|with|if|when|and|example)[\ ,:]+)*(?:(?:the|an)\ )?(?:input|size|in|given|\p{L}\ is)(?:\ is|\ of|\s*[:=])?\s+(.+?)
        (?:,?\ (?:the\ |your\ |it\ |you\ |should|would|gives|outputs?|produces|results?|prints?)[\p{L}\ ]*)?\s*:?$"
    );
    let named = regex!(
        r"(?i)^\s*(?:(?:for|given|with|if|when|and|example|output|input)[,:]?\s+)*(\p{L}\w*\s*=.+?|\p{L}\(.*\))(?:,? \p{L}[\p{L} ]+)?\s*[:=]?$"
    );
    let plain = regex!(
        r"^\s*(.+?)(?: (?:should )?(?:gives?|outputs?|returns?|yields?|becomes?|prints?))?\s*:$"
    );
    let prompt = regex!(r"^>+ ?(.*[\w\])\x22])$");
    let is_values = |text: &str| {
        items(&regex!(r"\p{L}\w*\s*=|^\w+\(|\)$|\band\b").replace_all(text, " ")).is_some()
    };
    let is_word = |text: &str| {
        !text.contains(' ')
            && regex!(r"(?i)input|should output").is_match(&line.text)
            && line.text.contains(':')
    };
    let found = [sentence, named, plain, prompt]
        .into_iter()
        .find_map(|pattern| pattern.captures(&line.text)?.get(1))?
        .as_str();
    let is_labelled = regex!(r"(?i)^\s*input\s*:").is_match(&line.text)
        && !line.is_commentary()
        && !crate::exchange::import::page::arrow().is_match(found);
    (is_values(found) || is_word(found) && found != ":" || is_labelled).then_some(found)
}

/// Paragraphs whose first line is the input.
pub fn find_pairs(lines: &[Line]) -> Vec<Group> {
    let mut lines = joined(lines);
    // A heading above each case parts them as a blank line does.
    let is_numbered = |line: &&mut Line| {
        regex!(r"(?i)^\W*(test[- ]?case|test|example)\W*[0-9]+\s*(\(.*\))?\W*$")
            .is_match(&line.text)
    };
    lines
        .iter_mut()
        .filter(is_numbered)
        .for_each(|line| *line = Line { text: "".into(), style: Style::Plain, ..*line });
    let runs = lines.split(|line| {
        let is_said = line.is_commentary() || line.is_prose() && line.text.ends_with(':');
        is_said
            || line.is_heading() && line.text.trim() != "Input" && line.text.trim() != "Output"
            || line.style == Style::Prose && !line.is_blank()
    });
    runs.filter(|run| run.first().is_some_and(|line| line.section >= Section::Examples))
        .filter_map(pairs)
        .collect()
}

fn pairs(run: &[Line]) -> Option<Group> {
    let is_value = |line: &Line| items(&line.text).is_some();
    let is_template = |lines: &&[Line]| {
        lines.iter().any(|line| regex!(r"(?i)^\W*output\W*$").is_match(&line.text))
    };
    let paragraphs = run.split(|line| line.is_blank() || line.is_rule() && line.text.len() > 8);
    let paragraphs: Vec<_> =
        paragraphs.filter(|lines| !lines.is_empty() && !is_template(lines)).collect();
    let is_mostly = |is: &dyn Fn(&[Line]) -> bool| {
        paragraphs.iter().filter(|lines| is(lines)).count() * 4 >= paragraphs.len() * 3
    };

    let filled = &run[run.iter().take_while(|line| line.is_blank()).count()..];
    let drawn: Vec<_> = filled
        .chunk_by(|_, next| !is_value(next))
        .map(|lines| (&lines[..1], block(&lines[1..])))
        .collect();
    let is_drawn = |(input, output): &(&[Line], &[Line])| {
        is_value(&input[0])
            && !regex!(r"\p{L} |^\W*(?i:true|false)").is_match(&input[0].text.replace('"', ""))
            && !output.is_empty()
    };
    let height = commonest(paragraphs.iter().map(|lines| lines.len()))?;
    let is_sure = paragraphs.len() > if run[0].section == Section::Tests { 2 } else { 3 };
    let is_even = |lines: &[Line]| {
        lines.len() == height
            && (is_sure
                && !lines.iter().all(|line| {
                    width(line) == width(&lines[0]) && width(line) > Some(1) && height > 2
                })
                || height == 2 && lines.iter().any(is_value))
    };
    let is_headed = |lines: &[Line]| {
        lines.len() > 1 && width(&lines[0]) == Some(1) && lines.iter().all(is_value)
    };
    let parts: Vec<(&[Line], &[Line])> = match () {
        () if drawn.iter().all(is_drawn) && drawn.iter().any(|part| part.1.len() > 1) => drawn,
        () if (2..=4).contains(&height) && is_mostly(&is_even) => paragraphs
            .iter()
            .filter(|lines| is_even(lines))
            .map(|lines| lines.split_at(height - 1))
            .collect(),
        () if is_sure && paragraphs.iter().all(|lines| is_headed(lines)) => {
            paragraphs.iter().map(|lines| lines.split_at(1)).collect()
        }
        () => return None,
    };
    let case = |(inputs, output): &(&[Line], &[Line])| Posted {
        lines: inputs[0].number..=*output[output.len() - 1].lines().end(),
        inputs: inputs.iter().map(|line| line.text.trim().into()).collect(),
        output: text_of(output.iter().map(|line| &*line.text)),
    };
    let cases = parts.iter().map(case).collect();
    let group = Group::new("outputs under their inputs", run[0].section, cases);
    group.filter(|_| parts.len() > 1).map(|group| Group { may_be_chance: true, ..group })
}

/// How many literals the line has, if it has nothing else.
fn width(line: &Line) -> Option<usize> {
    items(&line.text).map(|items| items.len())
}

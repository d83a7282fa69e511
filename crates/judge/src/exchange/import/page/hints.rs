//! What a question's prose says about how its cases are to be read.

use regex::{Regex, regex};

use crate::exchange::import::values::arguments::Expected;

#[derive(Default)]
pub struct Hints {
    pub input: Expected,
    /// Its digits are characters, as in "a binary string".
    pub digits_are_strings: bool,
    pub is_decision: bool,
    pub forbids_swapping: bool,
    /// It lets the letters of an output be in either case.
    pub frees_case: bool,
    pub mentions_sequence: bool,
    /// It lets an answer choose its indexing, or how much of a sequence to give.
    pub is_sequence: bool,
    pub takes_no_input: bool,
    pub mentions_input: bool,
    pub is_given: bool,
    pub asks_to_print: bool,
    pub mentions_rounding: bool,
    pub tolerance: Option<f64>,
    /// The words that allow more than one right output.
    pub freedom: Option<String>,
}

impl Hints {
    pub fn new(prose: &str) -> Self {
        let prose = regex!(r"\\?\$|\s+").replace_all(prose, " ").to_lowercase();
        let prose = regex!(" +").replace_all(&prose, " ");
        let says = |words: &Regex| words.is_match(&prose);
        let counted = |words: &Regex| {
            let word = words.captures(&prose)?.name("count")?.as_str();
            let names = ["two", "three", "four", "five", "six"];
            word.parse().ok().or(names.iter().position(|name| *name == word).map(|index| index + 2))
        };
        let mentions_sequence = says(regex!(r"sequence|series|oeis|\ba\d{6}\b|\bterms\b"));
        let is_nth = says(regex!(r"\b[nki] ?[-']? ?th\b|first [nk]\b|\ba\(n\)"));
        let has_free_index = says(regex!(
            r"(0|zero|1|one)(-| |-based |-index\w* |-based index\w* )?,? ?(or|and|/) ?(0|zero|1|one)[- ](index|based)|(may|can|either|choose|allowed)[^.]{0,40}(0|zero|1|one)[- ](index|based)|(0|zero|1|one)[- ](index|based)[^.]{0,30}(allowed|fine|accept|ok)"
        ));
        let has_sequence_rules = says(regex!(
            r"tag:sequence|sequence\W{0,3}(challenge|rules|i/o|io\b|tag|default)|(output|print|return|generate)[^.]{0,60}(infinitely|indefinitely|forever|endless|infinite (list|sequence|stream|generator))|(infinitely|indefinitely) (output|print)"
        ));
        Self {
            input: Expected {
                is_list: says(regex!(r"(given|takes?|input|receives?)[^.]{0,40}\b(list|array|vector|sequence|set)\b")),
                is_string: says(regex!(r"(given|takes?|input|receives?)[^.]{0,30}\b(string|sentence|text)\b")),
                strings: counted(regex!(r"\b(?<count>two|three|2|3) ([\w-]+,? ){0,3}(strings|words|characters|letters|inputs|names|dates|times)\b")),
                numbers: counted(regex!(r"\b(?<count>three|four|five|six|[3-6]) ([\w-]+,? ){0,3}(integers|numbers|inputs|arguments|parameters|values)\b")),
            },
            digits_are_strings: says(regex!(r"(given|takes?|input)[^.]{0,30}((binary|bit|digit) ?string|string of ([\w-]+ )?(digits|bits|0|1|zero|one))")),
            is_decision: says(regex!(r"truthy|falsy|falsey|decision.problem|two (distinct|consistent|different)[\w ,]{0,20} values")),
            forbids_swapping: says(regex!(r"(swapping|reversing|inverting)[^.]{0,40} not (allowed|permitted)|(not|n't) (swap|reverse|invert) (the )?(truth|them)")),
            frees_case: says(regex!(r"(hex\w*|output)[\w ]{0,25} (may|can)[\w ]{0,20} (upper|lower)[- ]?(case)?( \(\S+\))? or [\w ]{0,8}(upper|lower)[- ]?case")),
            mentions_sequence,
            is_sequence: has_sequence_rules || is_nth && has_free_index,
            takes_no_input: says(regex!(r"\bno input|without (any |taking )?input|not (take|accept|read|require) (any )?input|kolmogorov")),
            mentions_input: says(regex!(r"\b(given|accepts?|receives?|inputs?|arguments?|takes? an?|stdin)\b")),
            is_given: says(regex!(r"\bgiven\b|as (an )?input|the input")),
            asks_to_print: says(regex!(r"\b(print|output|display|draw|produce|write)")),
            mentions_rounding: says(regex!(r"\bround|decimal (places|digits|points)|precis|accura|approximat")),
            tolerance: tolerance(&prose),
            freedom: regex!(r"(output|return|print)[^.]{0,60}\b(in any order|any one of|any of them|any valid|either one|at random|randomly)|order (of the output )?(does not|doesn't) matter|multiple (valid|possible|correct) (outputs|answers|solutions)")
                .find(&prose)
                .map(|found| found.as_str().into()),
        }
    }
}

/// From "to 4 decimal places", "within 1e-5" or "an error of at most 0.01".
fn tolerance(prose: &str) -> Option<f64> {
    let places = regex!(
        r"\b(\d{1,2}|two|three|four|five|six) (decimal (?:places|digits|points)|decimals|(?:digits|places) after|significant)"
    );
    let by_places = places.captures(prose).and_then(|found| {
        let names = ["two", "three", "four", "five", "six"];
        let count = found[1]
            .parse()
            .ok()
            .or(names.iter().position(|name| *name == &found[1]).map(|index| index + 2))?;
        let count = count.checked_sub(usize::from(&found[2] == "significant"))?;
        format!("1e-{count}").parse().ok()
    });
    let bound = regex!(
        r"(?:within|error|distance|tolerance|accura\w+|precis\w+)[^.\d]{0,50}(?:(0?\.\d+|\de-\d+|\d)( ?%)|(0?\.0\d+|\de-\d+)|10 ?\^? ?[{(]?[-−](\d+))"
    );
    let by_bound = bound.captures(prose).and_then(|found| match (found.get(1), found.get(3)) {
        (Some(percent), _) => {
            percent.as_str().parse().ok().map(|hundredths: f64| hundredths / 100.0)
        }
        (_, Some(number)) => number.as_str().parse().ok(),
        _ => format!("1e-{}", &found[4]).parse().ok(),
    });
    by_bound.or(by_places).filter(|&bound: &f64| bound > 0.0 && bound <= 0.05)
}

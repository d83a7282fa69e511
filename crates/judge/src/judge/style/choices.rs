//! Lists the passings and readings that a challenge allows, the likeliest first.

use std::collections::HashSet;

use caddie_lang::value::{Value, depth};
use itertools::{Itertools, iproduct};

use super::form::ValueForm;
use super::joins::Joins;
use super::notation::Notation;
use super::passing::{Layout, Passing, arguments};
use super::reading::{Delivery, Meaning, Reading};
use crate::challenge::customs::{Decision, Kind, SequenceForm};
use crate::challenge::{Case, Spec};
use crate::judge::convention::Channel;
use crate::judge::setup::Setup;

/// Up to this many arguments are tried in every order and notation. With one more, every order is
/// tried in the plainest notation. Beyond that there are too many orders to try unless one is pinned.
const MOST_PERMUTED: usize = 4;

const OUTER: [&str; 6] = ["\n", "\n\n", " ", ";", ",", "|"];
const INNER: [&str; 8] = [" ", "\n", ",", ", ", "", "\t", ";", "|"];

/// A case, and its answer as a value.
#[derive(Clone)]
pub struct Sample {
    pub case: Case,
    pub answer: Value,
}

/// The passings for a function, or for a program on standard input or with arguments. Of those
/// that write every sample in the same way, only the first is kept.
pub fn passings(
    setup: &Setup,
    samples: &[Sample],
    joins: Joins,
    channel: &Channel,
) -> Vec<Passing> {
    let (spec, language) = (setup.challenge.spec(), setup.language);
    let (is_function, is_argv) =
        (matches!(channel, Channel::Function(_)), *channel == Channel::Argv);
    let has_input = samples.iter().any(|sample| !sample.case.input.trim_ascii().is_empty());
    let inputs =
        Vec::from_iter(samples.iter().map(|sample| arguments(spec, &sample.case, has_input)));
    let count = inputs.iter().map(Vec::len).max().unwrap_or(0);
    let depth_at =
        |index| inputs.iter().filter_map(|input| input.get(index)).map(depth).max().unwrap_or(0);
    let depths = Vec::from_iter((0..count).map(depth_at));
    let is_free = if is_function { spec.customs.free_calls } else { spec.customs.free_input };

    let orders: Vec<Vec<usize>> = match count {
        _ if !is_free || inputs.iter().any(|input| input.len() != count) => vec![Vec::new()],
        0..=MOST_PERMUTED => (0..count).permutations(count).collect(),
        _ => {
            let pin = setup.settings.convention.as_deref().unwrap_or_default();
            let is_order = |order: &Vec<usize>| order.iter().copied().sorted().eq(0..count);
            let pinned = pin.split_whitespace().filter_map(|word| {
                let places = word.strip_prefix("order=")?.split(',');
                places.map(|place| place.parse::<usize>().ok()?.checked_sub(1)).collect()
            });
            let usual = [(0..count).collect(), (0..count).rev().collect()];
            usual.into_iter().chain(pinned.filter(is_order)).collect()
        }
    };
    let mut layouts = vec![Layout::Separate];
    match (is_free, is_function, count) {
        (false, ..) | (_, false, 0) => {}
        (_, true, 0) => layouts.push(Layout::Unused),
        (_, true, _) => {
            layouts.extend(
                (count > 1).then_some([Layout::Curried, Layout::OneList]).into_iter().flatten(),
            );
            layouts.extend(language.call.is_some().then_some(Layout::WithLengths));
            layouts.push(Layout::Spread);
        }
        (_, false, _) => {
            let has_paragraphs = count > 1 && !is_argv && language.literals.reads_paragraphs;
            layouts.extend(has_paragraphs.then_some(Layout::OneLine("\n\n")));
            let together = [Layout::OneLine(" "), Layout::OneLine(","), Layout::OneList];
            layouts.extend(
                together.into_iter().filter(|_| count > 1).chain(is_argv.then_some(Layout::Spread)),
            );
        }
    }
    let forms: &[ValueForm] = match (spec.customs.free_input, is_function) {
        (false, _) => &[ValueForm::AsGiven],
        (true, true) => &ValueForm::for_function(&language.literals, &inputs),
        (true, false) => {
            &[ValueForm::AsGiven, ValueForm::Lines, ValueForm::Characters, ValueForm::Strings]
        }
    };
    let notations = match (spec.customs.free_input && !is_function, spec.has_json_values()) {
        (false, true) => vec![Notation::Json],
        (false, false) => vec![Notation::Plain],
        (true, _) => {
            let separated = [" ", "\n", ",", "", Notation::LITERALS]
                .map(|inner| Notation::Separated("\n", inner));
            let flat =
                [Notation::Separated(" ", " "), Notation::Separated(" ", ","), Notation::Counted];
            [
                &[Notation::Plain, Notation::Lists, Notation::Literal, Notation::Json][..],
                &separated,
                &flat,
            ]
            .concat()
        }
    };
    let shifts = match &spec.kind {
        Kind::Sequence(sequence) => vec![1 - sequence.first_index, -sequence.first_index],
        _ => vec![0],
    };

    let mut all = Vec::from_iter(iproduct!(forms, &layouts, &notations, &orders, shifts).map(
        |(&form, &layout, &notation, order, shift)| Passing {
            order: order.clone(),
            shift,
            form,
            layout,
            notation,
            depths: depths.clone(),
        },
    ));
    // A program that takes another form than the cases' does so to read it as a literal.
    all.retain(|passing| {
        is_function
            || passing.form == ValueForm::AsGiven
            || passing.notation == Notation::Literal
            || passing.layout == Layout::Spread && passing.notation == Notation::Plain
    });
    all.retain(|passing| joins.inputs || !Joins::are_used(passing.form, passing.notation));
    all.sort_by_key(|passing| {
        usize::from(passing.form != ValueForm::AsGiven) * 2
            + usize::from(passing.layout != Layout::Separate)
    });
    if orders.len() > 1 && count == MOST_PERMUTED + 1 {
        let is_plain = |passing: &&Passing| {
            passing.order.is_sorted()
                && (passing.form, passing.notation) == (forms[0], notations[0])
                && matches!(passing.layout, Layout::Separate | Layout::Curried)
        };
        let plain = Vec::from_iter(all.iter().filter(is_plain).cloned());
        let others = iproduct!(plain, (0..count).permutations(count));
        all.extend(others.map(|(plain, order)| Passing { order, ..plain }));
    }
    let mut seen = HashSet::new();
    all.retain(|passing| {
        let written = samples.iter().map(|sample| match (is_function, is_argv) {
            (true, _) => {
                passing.values(spec, &sample.case).iter().map(|(value, _)| value).join("\n")
            }
            (false, true) => passing.texts(spec, &sample.case, &language.literals).join("\0"),
            (false, false) => passing.texts(spec, &sample.case, &language.literals).join("\n"),
        });
        seen.insert((Vec::from_iter(written), passing.flags()))
    });
    if matches!(&spec.kind, Kind::Sequence(sequence) if sequence.forms.contains(&SequenceForm::Endless) && !sequence.terms.is_empty())
        && !is_argv
    {
        let layouts = [Layout::Nothing].into_iter().chain(is_function.then_some(Layout::Unused));
        all.extend(layouts.map(|layout| Passing { layout, ..Passing::default() }));
    }
    all
}

/// The readings that can go with a passing.
pub fn readings(
    spec: &Spec,
    samples: &[Sample],
    joins: Joins,
    passing: &Passing,
    is_function: bool,
) -> Vec<Reading> {
    let customs = &spec.customs;
    let mut deliveries = match is_function {
        true if customs.loads_once => vec![Delivery::Returned],
        true => vec![Delivery::Returned, Delivery::Printed],
        false => vec![Delivery::Printed],
    };
    deliveries.extend((is_function && customs.free_output).then_some(Delivery::ReturnedText));
    let places = passing.values(spec, &samples[0].case).len();
    deliveries
        .extend((0..places).filter(|_| is_function && customs.in_place).map(Delivery::InPlace));
    deliveries.extend((!is_function && customs.exit_code).then_some(Delivery::ExitCode));

    let deepest = samples.iter().map(|sample| depth(&sample.answer)).max().unwrap_or(0);
    let mut readings = Vec::new();
    for (meaning, &delivery) in iproduct!(meanings(spec, samples, passing), &deliveries) {
        let depth = deepest + usize::from(matches!(meaning, Meaning::Prefix | Meaning::Endless));
        let plain = Reading::plain(delivery, meaning, depth);
        let with = |(form, notation)| Reading { form, notation, ..plain.clone() };
        let is_text = matches!(delivery, Delivery::Printed | Delivery::ReturnedText);
        match delivery {
            Delivery::ReturnedText | Delivery::InPlace(_) if plain.is_decision() => {}
            _ if plain.is_decision() => readings.push(plain),
            Delivery::ExitCode | Delivery::ReturnedText if plain.meaning == Meaning::Endless => {}
            Delivery::ExitCode => readings.extend((depth == 0).then_some(plain)),
            Delivery::ReturnedText if depth == 0 => {}
            _ if is_text => readings.extend(
                text_styles(spec, samples, depth, plain.meaning == Meaning::Endless)
                    .into_iter()
                    .map(with),
            ),
            _ if customs.free_output => {
                readings.extend(forms(samples).map(|form| with((form, Notation::Plain))))
            }
            _ => readings.push(plain),
        }
    }
    readings.retain(|reading| joins.answers || !Joins::are_used(reading.form, reading.notation));
    let is_plain = |reading: &&Reading| {
        customs.free_case && reading.form == ValueForm::AsGiven && !reading.is_decision()
    };
    let in_other_case =
        |reading: &Reading| Reading { form: ValueForm::OtherCase, ..reading.clone() };
    readings.extend(Vec::from_iter(readings.iter().filter(is_plain).map(in_other_case)));
    readings
}

fn meanings(spec: &Spec, samples: &[Sample], passing: &Passing) -> Vec<Meaning> {
    match &spec.kind {
        Kind::Text | Kind::Value => vec![Meaning::Value],
        Kind::Decision(ways) => {
            // Where every answer is the same, any constant would pass as reversed or fixed.
            let has_both = !samples.iter().map(|sample| &sample.answer).all_equal();
            let meaning = |way: &Decision| match way {
                Decision::Truthy => Some(Meaning::Truthy(true)),
                Decision::Reversed => {
                    (has_both || ways.len() == 1).then_some(Meaning::Truthy(false))
                }
                Decision::Fixed => {
                    (has_both || ways.len() == 1).then_some(Meaning::Fixed([None, None]))
                }
            };
            ways.iter().filter_map(meaning).collect()
        }
        Kind::Sequence(_) if matches!(passing.layout, Layout::Nothing | Layout::Unused) => {
            vec![Meaning::Endless]
        }
        Kind::Sequence(sequence) => {
            let first = sequence.first_index + passing.shift;
            let meaning = |form: &SequenceForm| match form {
                SequenceForm::Term => Some(Meaning::Term(first)),
                SequenceForm::Prefix => (first == 1).then_some(Meaning::Prefix),
                SequenceForm::Endless => None,
            };
            sequence.forms.iter().filter_map(meaning).collect()
        }
    }
}

/// The forms that change some answer.
fn forms(samples: &[Sample]) -> impl Iterator<Item = ValueForm> {
    let matters =
        |form: &ValueForm| samples.iter().any(|sample| form.write(&sample.answer) != sample.answer);
    ValueForm::ALL.into_iter().filter(move |form| {
        matches!(form, ValueForm::AsGiven | ValueForm::Numbers) || matters(form)
    })
}

fn text_styles(
    spec: &Spec,
    samples: &[Sample],
    depth: usize,
    is_endless: bool,
) -> Vec<(ValueForm, Notation)> {
    let mut notations = vec![if depth == 0 { Notation::Plain } else { Notation::Lists }];
    if is_endless {
        notations.clear();
    }
    if spec.customs.free_output || is_endless {
        let outer = if depth > 1 { &OUTER[..] } else { &OUTER[..depth] };
        let inner = INNER.into_iter().chain((depth > 1).then_some(Notation::LITERALS));
        let pairs = iproduct!(outer, inner).filter(|(outer, inner)| depth < 2 || *outer != inner);
        notations.extend(pairs.map(|(outer, inner)| Notation::Separated(outer, inner)));
    }
    let mut styles =
        Vec::from_iter(notations.into_iter().map(|notation| (ValueForm::AsGiven, notation)));
    if spec.customs.free_output && !is_endless {
        styles.extend(forms(samples).map(|form| (form, Notation::Literal)));
    }
    styles
}

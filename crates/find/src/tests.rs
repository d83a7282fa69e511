use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::bank::Bank;
use super::descent::{self, Sweep};
use super::grammar::Grammar;
use super::invert::{invert, invert_single};
use super::need::{Need, Residues, Spans};
use super::shape::{Shape, mark};
use super::simd::{self, Block, Instructions, Live};
use super::*;

const LANGUAGES: [&str; 5] = ["python3", "javascript", "c", "ruby", "perl"];

fn some_value(random: &mut ChaCha8Rng) -> i64 {
    let bits = *[1, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 31, 32, 33, 52, 62].choose(random).unwrap();
    random.random_range(-(1 << bits)..=1 << bits)
}

/// A need that `member` meets.
fn some_need(random: &mut ChaCha8Rng, member: i64) -> Need {
    if random.random_ratio(1, 4) {
        return Need::only(member);
    }
    let mut reach = || if random.random_ratio(1, 4) { i64::MAX } else { some_value(random).abs() };
    let mut spans = Spans::of(member.saturating_sub(reach()), member.saturating_add(reach()));
    for _ in 0..random.random_range(0..4) {
        let low = some_value(random);
        spans.add(low, low + random.random_range(0..9));
    }
    let period = *[1, 1, 2, 3, 7, 16, 39, 100, 128].choose(random).unwrap();
    let bits = random.random::<u128>() & random.random::<u128>() | 1 << member.rem_euclid(period);
    Need { spans, residues: Residues::new(period, bits) }
}

#[test]
fn inverting_never_loses_a_value() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for language in LANGUAGES {
        let syntax = Syntax::of(language).unwrap();
        let Grammar { forms, integers, .. } =
            Grammar::new(&syntax, &[], &Limits::default(), false).unwrap();
        let mut operations: Vec<_> = forms.iter().map(|form| form.operation).collect();
        operations.dedup();
        for operation in operations {
            for _ in 0..if operation.arity() == 3 { 200 } else { 4000 } {
                let most = integers.greatest();
                let operands = [(); 3].map(|()| some_value(&mut random).clamp(-most, most));
                let Some(result) = integers.apply(operation, operands) else { continue };
                let (need, hole) =
                    (some_need(&mut random, result), random.random_range(0..operation.arity()));
                let inverted = invert(integers, operation, hole, operands, &need);
                assert!(
                    inverted.contains(operands[hole]),
                    "{language} {operation:?} {operands:?} at {hole}: {need:?} gives {inverted:?}"
                );
                let single = invert_single(
                    integers,
                    operation,
                    hole,
                    operands[usize::from(hole == 0)],
                    result,
                );
                assert!(
                    single.is_none_or(|found| found == Some(operands[hole])),
                    "{operation:?} {operands:?}"
                );
            }
        }
    }
}

#[test]
fn every_instruction_set_gives_what_plain_arithmetic_does() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for period in 1..=128 {
        let values: [i64; 64] = std::array::from_fn(|_| some_value(&mut random) % (1 << 50));
        let (bytes, set): ([u8; 64], [u128; 2]) = random.random();
        let is_member = |at: usize| set[usize::from(bytes[at] / 128)] >> (bytes[at] % 128) & 1 == 1;
        let bits: u64 = random.random();
        let members: Vec<usize> = simd::ones(bits).filter(|&at| is_member(at)).collect();
        for instructions in Instructions::all() {
            let rests = instructions.remainders(&[values.map(|value| value as f64)], period);
            assert_eq!(
                rests[0].0,
                values.map(|value| simd::stored(value.rem_euclid(period.into()) as u8))
            );
            let mut live = vec![Live { block: 0, bits }];
            instructions.keep(&[Block(bytes.map(simd::stored))], set, &mut live);
            assert_eq!(simd::ones(live[0].bits).collect::<Vec<_>>(), members, "{instructions:?}");
        }
    }
}

type Expression = (Shape, Vec<i64>);

/// Every expression of each length up to `longest`, merged only where all is the same.
fn enumerate(
    grammar: &Grammar,
    inputs: &[Vec<i64>],
    longest: usize,
) -> Vec<BTreeMap<Expression, String>> {
    let mut levels = vec![BTreeMap::new(); longest + 1];
    for (index, name) in grammar.variables.iter().enumerate() {
        let values = inputs.iter().map(|row| row[index]).collect();
        levels[name.len()].insert((grammar.variable_shape(index), values), name.clone());
    }
    for (value, text) in (0..=grammar.small_literal).map(|literal| (literal, literal.to_string())) {
        levels[text.len()].insert((grammar.literal_shape(&text), vec![value; inputs.len()]), text);
    }
    for length in 2..=longest {
        let mut level = std::mem::take(&mut levels[length]);
        for form in grammar.forms.iter().filter(|form| form.length < length) {
            let mut partial: Vec<(usize, Vec<(&Expression, &String)>)> =
                vec![(length - form.length, Vec::new())];
            for (at, slot) in form.slots.iter().enumerate() {
                let mut longer = Vec::new();
                let later = form.slots.len() - 1 - at;
                for (left, chosen) in partial {
                    for size in
                        (1..=left.saturating_sub(later)).filter(|&size| later > 0 || size == left)
                    {
                        let fitting =
                            levels[size].iter().filter(|((shape, _), _)| slot.takes(*shape));
                        longer.extend(
                            fitting
                                .map(|operand| (left - size, [&chosen[..], &[operand]].concat())),
                        );
                    }
                }
                partial = longer;
            }
            for (_, operands) in partial {
                let operand = |at: usize| operands[at % operands.len()].0;
                let constants = [0, 1, 2].map(|at| operand(at).0.marks & mark::CONSTANT != 0);
                let value = |row: usize| {
                    grammar.integers.apply(form.operation, [0, 1, 2].map(|at| operand(at).1[row]))
                };
                let (shapes, texts): (Vec<_>, Vec<_>) =
                    operands.iter().map(|(operand, text)| (operand.0, *text)).unzip();
                if !form.operation.is_pointless(constants)
                    && let Some(shape) = grammar.shape_of(form, &shapes)
                    && let Some(values) = (0..inputs.len()).map(value).collect()
                {
                    level.entry((shape, values)).or_insert_with(|| form.write(&texts));
                }
            }
        }
        levels[length] = level;
    }
    levels
}

/// Rows with one kind of goal or another, which these values meet.
fn some_rows(
    random: &mut ChaCha8Rng,
    inputs: &[Vec<i64>],
    values: &[i64],
    is_condition: bool,
) -> Vec<Row> {
    let kind = random.random_range(0..4);
    let (least, most) = (*values.iter().min().unwrap(), *values.iter().max().unwrap());
    let row = |(line, (inputs, &value)): (usize, (&Vec<i64>, &i64))| {
        let allowed = match kind {
            _ if is_condition => Allowed::truth(value != 0),
            0 => Allowed::new([(least, most)]),
            1 if random.random_ratio(1, 6) => Allowed::any(),
            1 => Allowed::new([(value.saturating_sub(1), value), (7, 7)]),
            _ => Allowed::only(value),
        };
        let class = values
            .iter()
            .position(|&earlier| earlier == value)
            .filter(|_| kind == 0 && !is_condition);
        Row { line, inputs: inputs.clone(), allowed, class }
    };
    inputs.iter().zip(values).enumerate().map(row).collect()
}

/// Searches for goals that random expressions meet, with banks so short that most of the work is
/// done from the top down, and holds each result against plain enumeration.
fn agrees_with_enumeration(seed: u64, longest: usize, goals: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for language in LANGUAGES {
        let syntax = Syntax::of(language).unwrap();
        let variables = &["a".to_owned(), "b".to_owned()][..random.random_range(1..=2)];
        let range = [-6..12, 0..10, 40..125].choose(&mut random).unwrap().clone();
        let mut inputs: Vec<Vec<i64>> = (0..random.random_range(4..9))
            .map(|_| variables.iter().map(|_| random.random_range(range.clone())).collect())
            .collect();
        inputs.sort();
        inputs.dedup();
        let mut search = Search::new(&syntax, variables, Duration::from_secs(3600));
        search.limits = Limits {
            max_literal: Some(random.random_range(2..if longest > 6 { 5 } else { 13 })),
            max_uses: random.random_ratio(1, 4).then_some(1),
            precedence: random.random_ratio(1, 4).then(|| "+".into()),
            operators: None,
        };
        let levels = enumerate(&search.grammar().unwrap(), &inputs, longest);
        let last: Vec<&Expression> = levels[longest].keys().collect();
        for (_, values) in last.choose_multiple(&mut random, goals) {
            search.is_condition = random.random_ratio(1, 4);
            search.instructions = *Instructions::all().choose(&mut random).unwrap();
            search.jobs = random.random_range(1..=2);
            let rows = some_rows(&mut random, &inputs, values, search.is_condition);
            let (grammar, table) = (search.grammar().unwrap(), search.table(&rows).unwrap());
            let solves = |(shape, values): &Expression| {
                let value = |row: usize| Some(values[table.rows[row].line]);
                grammar.root.takes(*shape) && table.accepts(&mut Vec::new(), value)
            };
            let wanted =
                levels.iter().find_map(|level| Some(level.iter().find(|term| solves(term.0))?.1));
            let problem =
                search.problem(&grammar, &table, std::time::Instant::now() + search.budget);
            let stored = random.random_range((longest - 1) / 2..=longest / 2 + 1).max(2);
            let sliced = random.random_range(0..=longest);
            let found = search.on_threads(|| {
                let mut bank = Bank::new(&problem);
                (0..stored).for_each(|_| assert!(bank.grow(&problem)));
                bank.slice_up_to(&problem, sliced);
                let memos = descent::Memos::default();
                (1..=longest).find_map(|length| {
                    match descent::sweep(&problem, &bank, &memos, length) {
                        Sweep::Found(solution) => Some(solution.text),
                        Sweep::RuledOut => None,
                        Sweep::Unfinished => panic!("length {length} is unfinished"),
                    }
                })
            });
            let found = found.unwrap();
            assert_eq!(
                found.as_ref().map(String::len),
                wanted.map(String::len),
                "{language}, seed {seed}: {found:?} for {wanted:?}, {:?}, {rows:?}",
                search.limits
            );
        }
    }
}

#[test]
fn finds_the_lengths_that_plain_enumeration_does() {
    (0..2).for_each(|seed| agrees_with_enumeration(seed, 5, 20));
}

#[test]
#[ignore = "slow"]
fn finds_the_longer_lengths_that_plain_enumeration_does() {
    agrees_with_enumeration(1, 6, 20);
    agrees_with_enumeration(2, 7, 20);
}

/// A program that prints random expressions' values, and what the search takes them to be.
fn sample_program(language: &str, seed: u64, count: usize) -> (String, Vec<(String, i64)>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (syntax, variables) = (Syntax::of(language).unwrap(), ["n".to_owned()]);
    let grammar = Grammar::new(&syntax, &variables, &Limits::default(), false).unwrap();
    let mut cases = Vec::new();
    while cases.len() < count {
        let input = some_value(&mut random) % (1 << 31);
        let mut pool = vec![(grammar.variables[0].clone(), grammar.variable_shape(0), input); 4];
        for value in [0, 1, 2, random.random_range(3..10), random.random_range(10..70)] {
            pool.push((value.to_string(), grammar.literal_shape(&value.to_string()), value));
        }
        for _ in 0..40 {
            // Choosing among the operators keeps those with many forms from crowding out the rest.
            let operation = syntax.operators.choose(&mut random).unwrap().does;
            let is_any = random.random_ratio(1, 5);
            let forms = grammar.forms.iter().filter(|form| is_any || form.operation == operation);
            let form = forms.choose(&mut random).unwrap();
            let operands = form
                .slots
                .iter()
                .map(|slot| pool.iter().filter(|term| slot.takes(term.1)).choose(&mut random));
            let Some(operands) = operands.collect::<Option<Vec<_>>>() else { continue };
            let (texts, shapes): (Vec<_>, Vec<_>) =
                operands.iter().map(|operand| (&operand.0, operand.1)).unzip();
            let values = [0, 1, 2].map(|at| operands[at % operands.len()].2);
            if let Some(value) = grammar.integers.apply(form.operation, values) {
                let (text, shape) = (form.write(&texts), grammar.shape_of(form, &shapes).unwrap());
                cases.extend(grammar.root.takes(shape).then(|| (text.clone(), [input], value)));
                pool.extend((text.len() < 20).then_some((text, shape, value)));
            }
        }
    }
    let calls: Vec<_> = cases.iter().map(|case| (&*case.0, vec![&case.1[..]])).collect();
    let program = syntax.program(&variables, false, &calls);
    (
        program,
        cases
            .into_iter()
            .map(|(text, [input], value)| (format!("{text} at {input}"), value))
            .collect(),
    )
}

#[test]
fn the_real_runtimes_give_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let tools = [("python3", "py"), ("node", "js"), ("gcc", "c"), ("ruby", "rb"), ("perl", "pl")];
    for (language, (tool, extension)) in LANGUAGES.into_iter().zip(tools) {
        if which::which(tool).is_err() {
            assert!(std::env::var_os("CI").is_none(), "a test may not be skipped in CI");
            eprintln!("skipped: {tool} is not installed");
            continue;
        }
        let (program, cases) =
            sample_program(language, 3, if language == "c" { 400 } else { 3000 });
        let source = folder.path().join("sample").with_extension(extension);
        std::fs::write(&source, program).unwrap();
        let mut output = Command::new(tool).arg(source).current_dir(&folder).output().unwrap();
        if language == "c" && output.status.success() {
            output = Command::new(folder.path().join("a.out")).output().unwrap();
        }
        assert!(output.status.success(), "{language}: {}", String::from_utf8_lossy(&output.stderr));
        let printed: Vec<&str> = str::from_utf8(&output.stdout).unwrap().lines().collect();
        assert_eq!(printed.len(), cases.len(), "{language}");
        let wrong =
            cases.iter().zip(printed).filter(|((_, value), line)| value.to_string() != *line);
        assert_eq!(wrong.take(9).collect::<Vec<_>>(), [], "{language}");
    }
}

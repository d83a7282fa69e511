//! Moves that do away with a name: a variable, a function or a parameter.

use std::ops::Range;

use super::blind::put;
use super::names::binding;
use crate::shorten::edit::{Edit, Splice};
use crate::shorten::idioms::{Found, Idioms};
use crate::shorten::syntax::Code;

pub fn all(code: &Code, idioms: &Idioms) -> Vec<Edit> {
    let definitions: Vec<Found> = idioms.definitions.iter().flat_map(|it| it.find(code)).collect();
    let mut edits = Vec::new();
    for definition in &definitions {
        edits.extend(variable(code, idioms, definition, &definitions));
    }
    for found in idioms.functions.iter().flat_map(|it| it.find(code)) {
        if let Some(function) = Function::new(code, &found) {
            edits.extend(function.inline(idioms));
            edits.extend((0..function.parameters.len()).filter_map(|at| function.without(at)));
        }
    }
    edits
}

/// The text as it is, and in brackets if it may need them.
fn operands(text: &[u8]) -> Vec<Vec<u8>> {
    let bracketed = (!Code::is_operand(text)).then(|| [b"(", text, b")"].concat());
    [text.to_vec()].into_iter().chain(bracketed).collect()
}

fn tokens_in(code: &Code, bytes: &Range<usize>) -> Range<usize> {
    code.token_at(bytes.start)..code.token_at(bytes.end)
}

/// Puts a variable's value where it is used: in the rest of its block, or everywhere.
fn variable(code: &Code, idioms: &Idioms, definition: &Found, all: &[Found]) -> Vec<Edit> {
    let (name, value) = (definition.text("name"), definition.text("value"));
    let own = tokens_in(code, &definition.range);
    let later =
        all.iter().filter(|it| it.text("name") == name && it.range.start >= definition.range.end);
    let next = later.min_by_key(|it| it.range.start).map(|it| tokens_in(code, &it.range));
    let block_end = code.runs(own.end).last().unwrap_or(own.end);
    let end = next.as_ref().map_or(block_end, |next| next.end.min(block_end));
    let everywhere: Vec<usize> = code.uses(name).filter(|at| !own.contains(at)).collect();
    let is_redefined = |at: usize| next.as_ref().is_some_and(|next| next.start == at);
    let nearby: Vec<usize> = everywhere
        .iter()
        .copied()
        .filter(|&at| (own.end..end).contains(&at) && !is_redefined(at))
        .collect();

    let edit = |uses: &[usize], text: &[u8]| {
        let uses = uses.iter().map(|&at| put(code, at..at + 1, text));
        Edit::new(uses.chain([(definition.range.clone(), Vec::new())]))
    };
    let mut edits = Vec::new();
    for text in operands(value) {
        edits.extend([edit(&nearby, &text), edit(&everywhere, &text)]);
    }
    for text in
        binding(idioms.alias_in_place.as_ref(), name, value).iter().flat_map(|it| operands(it))
    {
        edits.extend(nearby.get(..1).map(|first| edit(first, &text)));
    }
    edits
}

/// The items of a list with commas, as runs of tokens.
fn items(code: &Code, list: Range<usize>) -> Vec<Range<usize>> {
    let (mut items, mut start) = (Vec::new(), list.start);
    for end in code.runs(list.start).take_while(|&end| end <= list.end) {
        if code.word(end - 1) == b"," {
            items.push(start..end - 1);
            start = end;
        }
    }
    items.push(start..list.end);
    items.retain(|item| !item.is_empty());
    items
}

struct Call {
    tokens: Range<usize>,
    arguments: Vec<Range<usize>>,
}

struct Function<'a> {
    code: &'a Code,
    found: &'a Found<'a>,
    own: Range<usize>,
    parameters: Vec<Range<usize>>,
    calls: Vec<Call>,
}

impl<'a> Function<'a> {
    /// `None` unless it is only ever called, and with an argument for each parameter.
    fn new(code: &'a Code, found: &'a Found<'a>) -> Option<Self> {
        let name = code.token_at(found.span("name")?.start);
        let parameters = items(code, tokens_in(code, &found.span("parameters")?));
        let call = |at: usize| {
            let close = (code.word(at + 1) == b"(").then(|| code.partner(at + 1))?;
            let arguments = items(code, at + 2..close);
            (close > at + 1 && arguments.len() == parameters.len())
                .then_some(Call { tokens: at..close + 1, arguments })
        };
        let calls =
            code.uses(code.word(name)).filter(|&at| at != name).map(call).collect::<Option<_>>()?;
        Some(Self { code, found, own: tokens_in(code, &found.range), parameters, calls })
    }

    fn text(&self, tokens: &Range<usize>) -> &[u8] {
        &self.code.text[self.code.span(tokens.clone())]
    }

    /// A group of the definition, with each of these names replaced.
    fn substituted(&self, group: &str, values: &[(&[u8], Vec<u8>)]) -> Vec<u8> {
        let Some(span) = self.found.span(group) else { return Vec::new() };
        let tokens = tokens_in(self.code, &span);
        let splices = values.iter().flat_map(|(name, value)| {
            self.code.uses(name).filter(|at| tokens.contains(at)).map(|at| {
                let token = &self.code.tokens[at].span;
                (token.start - span.start..token.end.min(span.end) - span.start, value.clone())
            })
        });
        Edit::new(splices).apply(self.found.text(group))
    }

    /// Puts the body before the statement of each call, and the value in the call's place.
    fn inline(&self, idioms: &Idioms) -> Vec<Edit> {
        if self.calls.is_empty() || self.calls.iter().any(|it| self.own.contains(&it.tokens.start))
        {
            return Vec::new();
        }
        let ways = [Passing::Bare, Passing::Bracketed, Passing::Bound];
        let edit = |passing: Passing, brackets: bool| {
            let calls =
                self.calls.iter().flat_map(|call| self.expand(call, passing, brackets, idioms));
            Edit::new(calls.chain([(self.found.range.clone(), Vec::new())]))
        };
        ways.into_iter().flat_map(|way| [edit(way, false), edit(way, true)]).collect()
    }

    fn expand(
        &self,
        call: &Call,
        passing: Passing,
        brackets: bool,
        idioms: &Idioms,
    ) -> [Splice; 2] {
        let (mut body, mut values) = (Vec::new(), Vec::new());
        for (parameter, argument) in self.parameters.iter().zip(&call.arguments) {
            let (name, value) = (self.code.word(parameter.start), self.text(argument));
            match passing {
                Passing::Bound if argument.len() > 1 => {
                    body.extend(
                        binding(idioms.alias.as_ref(), name, value).pop().unwrap_or_default(),
                    );
                }
                Passing::Bracketed => values.extend(operands(value).pop().map(|it| (name, it))),
                _ => values.push((name, value.into())),
            }
        }
        body.extend(self.substituted("body", &values));
        let mut value = operands(&self.substituted("value", &values));
        let value = value.swap_remove(if brackets { value.len() - 1 } else { 0 });
        let start = self.code.tokens[self.code.statement_start(call.tokens.start)].span.start;
        [(start..start, body), put(self.code, call.tokens.clone(), &value)]
    }

    /// Lets the function read the caller's variable in place of a parameter.
    fn without(&self, index: usize) -> Option<Edit> {
        let code = self.code;
        let outside = self.calls.iter().find(|call| !self.own.contains(&call.tokens.start))?;
        let value = self.text(&outside.arguments[index]);
        let lists = self.calls.iter().map(|call| &call.arguments).chain([&self.parameters]);
        let removals: Vec<Range<usize>> = lists
            .map(|list| match (list.get(index + 1), index.checked_sub(1)) {
                (Some(next), _) => list[index].start..next.start,
                (None, Some(before)) => list[before].end..list[index].end,
                (None, None) => list[index].clone(),
            })
            .collect();
        let is_kept =
            |at: &usize| self.own.contains(at) && !removals.iter().any(|it| it.contains(at));
        let uses = code.uses(code.word(self.parameters[index].start)).filter(is_kept);
        let removed = removals.iter().map(|tokens| put(code, tokens.clone(), b""));
        Some(Edit::new(uses.map(|at| put(code, at..at + 1, value)).chain(removed)))
    }
}

/// How an argument gets to where its parameter was used.
#[derive(Clone, Copy)]
enum Passing {
    Bare,
    Bracketed,
    /// Through a variable, unless it is one token.
    Bound,
}

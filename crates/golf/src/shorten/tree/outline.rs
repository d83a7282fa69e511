//! A source in its plain form, with the parts of its tree marked out.
//!
//! Round brackets that only group are no parts: `(a+b)` is the part `a+b`, whose `outer` range
//! is wider than its `span`. So a pattern matches with them or without.

use std::collections::HashMap;
use std::ops::Range;

use caddie_lang::syntax::{Mark, Tree, Variable, variables};

use super::shape::{Level, Shape, TIGHTEST};
use crate::shorten::edit::{Splice, hash};
use crate::shorten::syntax::{DEDENT, INDENT, is_word_byte};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A keyword or an operator.
    Token,
    Value,
    Statement,
    Block,
    Other,
}

/// Which expressions can stand in a place without brackets.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub loosest: Level,
    pub is_only_argument: bool,
}

/// Plain text, and how tightly it binds.
#[derive(Clone)]
pub struct Phrase {
    pub text: Vec<u8>,
    pub level: Level,
}

impl Phrase {
    pub fn atom(text: impl Into<Vec<u8>>) -> Self {
        Self { text: text.into(), level: TIGHTEST }
    }

    pub fn write(&self, place: Place, out: &mut Vec<u8>) {
        if self.level >= place.loosest || self.level == 0 && place.is_only_argument {
            join(out, &self.text);
        } else {
            out.extend([b"(", &self.text[..], b")"].concat());
        }
    }
}

/// Adds text, and does not let two words or two signs run together.
pub fn join(out: &mut Vec<u8>, text: &[u8]) {
    out.extend(would_join(out.last(), text.first()).then_some(b' '));
    out.extend(text);
}

fn would_join(left: Option<&u8>, right: Option<&u8>) -> bool {
    left.zip(right).is_some_and(|(&left, &right)| {
        is_word_byte(left) && is_word_byte(right) || left == right && b"+-".contains(&left)
    })
}

#[derive(Clone)]
pub struct Part {
    /// A hash of the name of its kind, and one of all that it holds.
    pub kind: u64,
    pub content: u64,
    pub role: Role,
    pub span: Range<usize>,
    pub outer: Range<usize>,
    pub children: Vec<usize>,
    pub level: Level,
    pub place: Place,
    /// For a name, the number of its variable.
    pub variable: Option<usize>,
    /// Whether it is assigned to.
    pub is_target: bool,
    /// Whether it is a statement that stands in a block's place.
    pub is_body: bool,
    pub is_optional: bool,
}

/// Each part comes after its children.
pub struct Outline {
    pub text: Vec<u8>,
    pub parts: Vec<Part>,
    pub root: usize,
    /// For each variable with a long name, a letter that it could have.
    pub letters: Vec<Option<u8>>,
}

impl Outline {
    pub fn new(tree: &Tree, shape: &Shape) -> Self {
        let variables = variables(tree, None);
        let (letters, numbered) = (letters(&variables), variables.into_iter().enumerate());
        let variables =
            numbered.flat_map(|(number, it)| it.uses.into_iter().map(move |node| (node, number)));
        let outline = Self { text: Vec::new(), parts: Vec::new(), root: 0, letters };
        let mut builder = Builder { tree, shape, variables: variables.collect(), outline, done: 0 };
        builder.outline.root = builder.part(0, false);
        builder.outline
    }

    pub fn text(&self, part: usize) -> &[u8] {
        &self.text[self.parts[part].span.clone()]
    }

    pub fn phrase(&self, part: usize) -> Phrase {
        Phrase { text: self.text(part).into(), level: self.parts[part].level }
    }

    /// From the first of some siblings to the last.
    pub fn range(&self, run: &[usize]) -> Range<usize> {
        let ends = run.first().zip(run.last());
        ends.map_or(0..0, |(&first, &last)| {
            self.parts[first].outer.start..self.parts[last].outer.end
        })
    }

    /// Two names are the same only if they are one variable.
    pub fn is_same(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.parts[one], &self.parts[other]);
        one.content == other.content && one.variable == other.variable
    }

    /// The parts within a run, itself included.
    pub fn within(&self, run: &[usize]) -> Vec<usize> {
        let mut all = run.to_vec();
        let mut done = 0;
        while let Some(&part) = all.get(done) {
            all.extend(&self.parts[part].children);
            done += 1;
        }
        all
    }

    /// Puts a phrase in place of some siblings.
    pub fn put(&self, run: &[usize], phrase: &Phrase) -> Splice {
        let (range, mut text) = (self.range(run), Vec::new());
        phrase.write(run.first().map_or(Place::default(), |&it| self.parts[it].place), &mut text);
        let (before, after) = (self.text[..range.start].last(), self.text.get(range.end));
        if would_join(before, text.first().or(after)) {
            text.insert(0, b' ');
        }
        text.extend(would_join(text.last(), after).then_some(b' '));
        (range, text)
    }
}

/// Letters are shared between variables only when there are too few, as moves that go by a name
/// alone would take two variables for one.
fn letters(variables: &[Variable]) -> Vec<Option<u8>> {
    let mut given: Vec<_> =
        variables.iter().map(|it| (it.name.len() == 1).then(|| it.name[0])).collect();
    let mut letters = vec![None; variables.len()];
    for (index, variable) in
        variables.iter().enumerate().filter(|(_, it)| !it.is_fixed && it.name.len() > 1)
    {
        let initial = variable.name.iter().copied().find(u8::is_ascii_alphabetic);
        let all = || initial.into_iter().chain(b'a'..=b'z').chain(b'A'..=b'Z');
        // The last few are left for the names that rules make.
        let unused =
            all().filter(|&it| !(b'T'..=b'Z').contains(&it)).find(|&it| !given.contains(&Some(it)));
        let shared =
            || all().find(|&it| variable.rivals.iter().all(|&rival| given[rival] != Some(it)));
        letters[index] = unused.or_else(shared);
        given[index] = letters[index];
    }
    letters
}

struct Builder<'a> {
    tree: &'a Tree<'a>,
    shape: &'a Shape,
    variables: HashMap<usize, usize>,
    outline: Outline,
    /// How much of the source has been passed.
    done: usize,
}

impl Builder<'_> {
    /// Writes what must stand before a node: in a language that does not indent, any white space.
    fn approach(&mut self, index: usize) {
        let (node, text) = (&self.tree.nodes[index], &mut self.outline.text);
        if !self.shape.indents {
            let gap = self.tree.source.get(self.done..node.span.start).unwrap_or_default();
            let is_break =
                gap.contains(&b'\n') && text.last().is_some_and(|it| !b";\n".contains(it));
            let is_space =
                gap.contains(&b' ') && text.last().is_some_and(|it| !b";\n ".contains(it));
            text.extend(is_break.then_some(b'\n').or(is_space.then_some(b' ')));
            self.done = self.done.max(node.span.start);
        }
        text.extend(would_join(text.last(), self.tree.text(index).first()).then_some(b' '));
    }

    fn write(&mut self, node: usize) {
        self.outline.text.extend(self.tree.text(node));
        self.done = self.tree.nodes[node].span.end;
    }

    fn nodes(&self, parent: usize) -> Vec<usize> {
        self.tree.children(parent).filter(|&it| !self.tree.nodes[it].is(Mark::Blank)).collect()
    }

    fn children(&mut self, nodes: &[usize], is_target: bool, children: &mut Vec<usize>) {
        for &node in nodes {
            let kind = self.tree.nodes[node].kind;
            if self.shape.transparent.has(kind) || self.tree.nodes[node].is(Mark::Bracketed) {
                let is_target = self.tree.nodes[node].is(Mark::Parameter);
                self.children(&self.nodes(node), is_target, children);
            } else if self.shape.punctuation.has(kind) && !self.tree.nodes[node].is_named {
                self.approach(node);
                self.write(node);
            } else if self.tree.nodes[node].is(Mark::Block) && self.shape.indents {
                // The colon before a block gives way to its bracket.
                children.pop();
                self.outline.parts.pop();
                self.outline.text.pop();
                self.outline.text.push(INDENT);
                children.push(self.part(node, false));
                self.outline.text.push(DEDENT);
            } else {
                children.push(self.part(node, is_target));
            }
        }
    }

    fn part(&mut self, index: usize, is_target: bool) -> usize {
        let (node, shape) = (&self.tree.nodes[index], self.shape);
        let is_target =
            is_target || [Mark::Target, Mark::Parameter, Mark::Leak].iter().any(|&it| node.is(it));
        let nodes = if node.is(Mark::Atom) { Vec::new() } else { self.nodes(index) };
        self.approach(index);
        let (start, mut children) = (self.outline.text.len(), Vec::new());
        if nodes.is_empty() && index > 0 {
            self.write(index);
        }
        self.children(&nodes, is_target && node.is(Mark::Pattern), &mut children);
        self.outline
            .text
            .extend((node.is(Mark::Statement) || shape.ended.has(node.kind)).then_some(b';'));
        let mut outer = start..self.outline.text.len();
        let mut span = outer.clone();
        let operator = (nodes.len() == 3).then(|| self.tree.nodes[nodes[1]].kind);
        let own_level = shape.level(node.kind).filter(|_| !children.is_empty());
        if shape.grouping.has(node.kind) && !children.is_empty() {
            if let ([only], 3) = (&children[..], nodes.len()) {
                self.outline.parts[*only].outer = outer;
                return *only;
            }
            span = start + 1..span.end - 1;
            if own_level == Some(0) && self.tree.nodes[node.parent].kind == shape.call {
                outer = span.clone();
            }
        }
        let is_binary = own_level.is_none()
            && self
                .outline
                .parts
                .get(children.first().map_or(usize::MAX, |&it| it))
                .is_some_and(|it| it.role == Role::Value);
        let level = own_level.or(operator.filter(|_| is_binary).and_then(|it| shape.level(it)));
        self.place(node.kind, operator, own_level.is_none().then_some(level).flatten(), &children);
        let is_in_block = node.parent == 0 || self.tree.nodes[node.parent].is(Mark::Block);
        let role = match () {
            () if index == 0 || node.is(Mark::Block) => Role::Block,
            () if !node.is_named => Role::Token,
            () if !node.is(Mark::Label) && (level.is_some() || shape.atoms.has(node.kind)) => {
                Role::Value
            }
            () if is_in_block || node.is(Mark::Body) => Role::Statement,
            () => Role::Other,
        };
        let part = Part {
            kind: hash(shape.usual(node.kind)),
            content: hash(&self.outline.text[span.clone()]),
            role,
            span,
            outer,
            children,
            level: level.unwrap_or(TIGHTEST),
            place: Place::default(),
            variable: self.variables.get(&index).copied(),
            is_target,
            is_body: node.is(Mark::Body),
            is_optional: shape.optional.has(node.kind),
        };
        if operator.is_some_and(|it| shape.associative.has(it)) {
            self.add_tail(&part);
        }
        self.outline.parts.push(part);
        self.outline.parts.len() - 1
    }

    /// Says of each child what can stand in its place. `binary` is the level of an operator.
    fn place(
        &mut self,
        kind: &str,
        operator: Option<&str>,
        binary: Option<Level>,
        children: &[usize],
    ) {
        let (shape, parts) = (self.shape, &mut self.outline.parts);
        let operands: Vec<_> =
            children.iter().filter(|&&it| parts[it].role != Role::Token).collect();
        for (number, &&child) in operands.iter().enumerate() {
            let of_operator =
                || shape.operand(operator?, number).or(Some(binary? + number as Level));
            let loosest =
                shape.operand(kind, number).or_else(|| binary.and_then(|_| of_operator()));
            parts[child].place = Place {
                loosest: loosest.or(shape.operand("default", 0)).unwrap_or(TIGHTEST),
                is_only_argument: kind == shape.call && number == 1 && operands.len() == 2,
            };
        }
    }

    /// In `a and b and c`, which is `(a and b) and c`, makes `b and c` a part too. It is
    /// nobody's child.
    fn add_tail(&mut self, chain: &Part) {
        let parts = &self.outline.parts;
        let [left, operator, right] = chain.children[..] else { return };
        let [_, earlier, middle] = parts[left].children[..] else { return };
        if parts[left].outer == parts[left].span
            && parts[earlier].content == parts[operator].content
        {
            let span = parts[middle].outer.start..chain.span.end;
            self.outline.parts.push(Part {
                content: hash(&self.outline.text[span.clone()]),
                outer: span.clone(),
                span,
                children: vec![middle, operator, right],
                place: Place { loosest: chain.level, is_only_argument: false },
                ..chain.clone()
            });
        }
    }
}

//! Reads off a syntax tree what can be spelled in another way.

use std::collections::HashMap;

use caddie_lang::syntax::{Mark, Tree, variables};
use regex::bytes::Regex;

use super::spelling::{Choice, Kind, NOTHING, Piece, Slot, Spellings};

/// The names to give, the likeliest to be in a source already first.
const LETTERS: &[u8] = b"renaiftodlsmpucgbxhkwyzvjq_ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Whether two tokens need a space between them, as patterns over both with the space.
pub struct Spacing<'a> {
    pub keep: &'a Regex,
    pub drop: &'a Regex,
}

struct Layout<'a> {
    tree: &'a Tree<'a>,
    spacing: Spacing<'a>,
    spellings: Spellings,
    /// The slot of each node that names a variable.
    names: HashMap<usize, usize>,
    indent: usize,
    /// The latest token, unless a line break has come after it.
    last: Option<usize>,
}

pub fn spellings(tree: &Tree, entry: Option<&[u8]>, spacing: Spacing) -> Spellings {
    let (mut spellings, mut names) = (Spellings::default(), HashMap::new());
    // Variables come first, so that the number of each is that of its slot.
    for variable in variables(tree, entry) {
        let name = spellings.name(variable.name);
        let letters = LETTERS.iter().map(|&letter| letter.into());
        let options = if variable.is_fixed { Vec::new() } else { letters.collect() };
        let rivals = variable.rivals.into_iter().collect();
        let slot = spellings.add_slot(Slot { kind: Kind::Name, options, rivals }, name);
        names.extend(variable.uses.iter().filter(|_| !variable.is_fixed).map(|&node| (node, slot)));
    }
    let mut layout = Layout { tree, spacing, spellings, names, indent: 0, last: None };
    let has_tabs = memchr::memmem::find(tree.source, b"\n\t").is_some();
    layout.indent = layout.slot(Kind::Space, b" \t", false, if has_tabs { b'\t' } else { b' ' });
    let (moved, rest) = layout.split_off_imports();
    moved.into_iter().for_each(|import| layout.import(import));
    layout.block(&rest, 0);
    layout.spellings
}

impl Layout<'_> {
    /// A slot for one of these bytes, or perhaps for nothing, with what the source has.
    fn slot(&mut self, kind: Kind, bytes: &[u8], may_be_empty: bool, written: u8) -> usize {
        let options =
            bytes.iter().map(|&byte| Choice::from(byte)).chain(may_be_empty.then_some(NOTHING));
        let slot = Slot { kind, options: options.collect(), rivals: Vec::new() };
        self.spellings
            .add_slot(slot, if bytes.contains(&written) { written.into() } else { NOTHING })
    }

    fn is(&self, node: usize, mark: Mark) -> bool {
        self.tree.nodes[node].is(mark)
    }

    fn parts(&self, node: usize) -> Vec<usize> {
        self.tree.children(node).filter(|&child| !self.is(child, Mark::Blank)).collect()
    }

    /// The top-level imports that could as well run first, and the other statements.
    fn split_off_imports(&self) -> (Vec<usize>, Vec<usize>) {
        let tree = self.tree;
        let statements = self.parts(0);
        let inert = statements
            .iter()
            .take_while(|&&node| self.is(node, Mark::Inert) || self.is(node, Mark::Import));
        let end = inert.last().map_or(0, |&last| tree.nodes[last].after);
        let is_rebound = |name: usize| {
            (0..end).any(|node| self.is(node, Mark::Target) && tree.text(node) == tree.text(name))
        };
        statements.into_iter().partition(|&statement| {
            statement < end
                && self.is(statement, Mark::Import)
                && tree.text(statement).is_ascii()
                && !(statement..tree.nodes[statement].after).any(is_rebound)
        })
    }

    fn import(&mut self, statement: usize) {
        let modules = self.tree.children(statement).filter(|&node| self.is(node, Mark::Module));
        let in_wrapper =
            modules.flat_map(|module| [b",", self.tree.text(module)]).flatten().copied().collect();
        let line = [self.tree.text(statement), b"\n"].concat();
        let slot = self.slot(Kind::Import, b"\n", true, 0);
        self.spellings.pieces.push(Piece::Import { slot, line, in_wrapper });
    }

    /// Simple statements can share a line with each other, and with the head of their block
    /// if it holds nothing else.
    fn block(&mut self, statements: &[usize], depth: usize) {
        let is_simple = statements.iter().all(|&statement| self.is(statement, Mark::Statement));
        let (mut head, mut follows_simple) = (None, false);
        for (index, &statement) in statements.iter().enumerate() {
            let written = if self.gap(statement).contains(&b'\n') { b'\n' } else { 0 };
            if index == 0 && depth > 0 {
                head = is_simple.then(|| self.slot(Kind::Break, b"\n", true, written));
                self.line_break(Vec::from_iter(head), b"", depth);
            } else if follows_simple && self.is(statement, Mark::Statement) {
                let own = self.slot(Kind::Break, b"\n", true, written);
                self.line_break(head.into_iter().chain([own]).collect(), b";", depth);
            } else if index > 0 {
                self.line_break(Vec::new(), b"", depth);
            }
            follows_simple = self.is(statement, Mark::Statement);
            self.node(statement, depth);
        }
    }

    fn line_break(&mut self, slots: Vec<usize>, joint: &'static [u8], depth: usize) {
        self.spellings.pieces.push(Piece::Break { slots, joint, indent: self.indent, depth });
        self.last = None;
    }

    /// What the source has between the latest token and this node.
    fn gap(&self, node: usize) -> &[u8] {
        let start = self.tree.nodes[node].span.start;
        &self.tree.source[self.last.map_or(start, |last| self.tree.nodes[last].span.end)..start]
    }

    fn node(&mut self, node: usize, depth: usize) {
        if self.is(node, Mark::Line) && self.last.is_some() {
            self.line_break(Vec::new(), b"", depth);
        }
        if self.is(node, Mark::Block) {
            self.block(&self.parts(node), depth + 1);
        } else if self.is(node, Mark::Atom) || self.tree.nodes[node].after == node + 1 {
            self.space_before(node);
            self.token(node);
            self.last = Some(node);
        } else {
            self.parts(node).into_iter().for_each(|part| self.node(part, depth));
        }
    }

    fn space_before(&mut self, node: usize) {
        let (Some(last), Some(&first)) = (self.last, self.gap(node).first()) else { return };
        let both = [self.tree.text(last), b" ", self.tree.text(node)].concat();
        let space = self.tree.text(last).len();
        let seam = &both[space - 1..space + 2];
        let is_needed = self.spacing.keep.is_match(seam) && !self.spacing.drop.is_match(&both);
        let slot =
            self.slot(Kind::Space, b" \t", !is_needed, if first == b'\t' { first } else { b' ' });
        self.spellings.pieces.push(Piece::Slot(slot));
    }

    /// A string may have variables inside it.
    fn token(&mut self, node: usize) {
        let Tree { source, nodes, .. } = self.tree;
        let span = nodes[node].span.clone();
        let names = (node..nodes[node].after)
            .filter_map(|node| Some((nodes[node].span.clone(), *self.names.get(&node)?)));
        let mut slots: Vec<_> = names.collect();
        if self.is(node, Mark::Requotable) {
            let quote = source[span.end - 1];
            let opening =
                span.start + source[span.clone()].iter().take_while(|&&byte| byte != quote).count();
            let slot = self.slot(Kind::Quote, b"'\"", false, quote);
            slots.insert(0, (opening..opening + 1, slot));
            slots.push((span.end - 1..span.end, slot));
        }
        let mut done = span.start;
        for (place, slot) in slots {
            self.spellings.add_text(&source[done..place.start]);
            self.spellings.pieces.push(Piece::Slot(slot));
            done = place.end;
        }
        self.spellings.add_text(&source[done..span.end]);
    }
}

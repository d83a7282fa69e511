//! Finds a source's functions by its language's patterns, without running it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use caddie_lang::table::CallTable;

/// What a runner calls a function that has no name.
const BARE: &[u8] = b"-";

#[derive(Clone)]
pub struct Function {
    pub name: Vec<u8>,
    /// What the pattern matched: a definition's head, or all of a function with no name.
    pub span: Range<usize>,
    pub parameters: Range<usize>,
}

impl Function {
    pub fn is_bare(&self) -> bool {
        self.name == BARE
    }
}

pub struct Outline {
    pub(super) source: Vec<u8>,
    /// The source with its comments and strings blanked.
    pub(super) code: Vec<u8>,
    /// In the order of the source.
    pub(super) functions: Vec<Function>,
    pub may_be_program: bool,
}

impl Outline {
    /// `None` if the source can only be a program.
    pub fn of(source: &[u8], table: &CallTable) -> Option<Self> {
        let mut code = source.to_vec();
        for ignored in table.ignore.iter().flat_map(|pattern| pattern.matches(source)) {
            let filler = if ignored.name("string").is_some() { b'"' } else { b' ' };
            code[ignored.get_match().range()].fill(filler);
        }
        if table.program.as_ref().is_some_and(|pattern| pattern.is_match(&code)) {
            return None;
        }
        let top = top_level(&code);
        let mut functions = BTreeMap::new();
        for found in table.named.iter().flat_map(|pattern| pattern.matches(&top)) {
            let (Some(name), span) = (found.name("name"), found.get_match().range()) else {
                continue;
            };
            let parameters = found.name("parameters").map_or(0..0, |group| group.range());
            let function = Function { name: name.as_bytes().into(), span, parameters };
            // The separator before a definition belongs to no function.
            let start =
                name.start().min(found.name("start").map_or(usize::MAX, |group| group.start()));
            functions.entry(start).or_insert(function);
        }
        let bare = table.bare.iter().flat_map(|pattern| pattern.matches(&top)).find_map(|found| {
            let span = found.name("bare")?.range();
            let parameters = found.name("parameters").map_or(0..0, |group| group.range());
            let defines_nothing = functions.range(span.clone()).next().is_none();
            defines_nothing.then(|| Function { name: BARE.into(), span, parameters })
        });
        functions.extend(bare.map(|bare| (bare.span.start, bare)));
        let may_be_program = table.program.is_none()
            && !table.not_program.iter().any(|pattern| pattern.is_match(&top));
        let functions: Vec<Function> = functions.into_values().collect();
        let source = source.into();
        (!functions.is_empty()).then_some(Self { source, code, functions, may_be_program })
    }

    /// The reply to `inspect`: a line for each function, with its name and the names that it uses.
    pub(super) fn listing(&self) -> Vec<u8> {
        let names: BTreeSet<&[u8]> =
            self.functions.iter().map(|function| &*function.name).collect();
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (words, symbols): (BTreeSet<&[u8]>, _) =
            names.into_iter().partition(|name| name.iter().all(is_in_word));
        let mut uses: BTreeMap<&[u8], BTreeSet<&[u8]>> = BTreeMap::new();
        for (at, function) in self.functions.iter().enumerate() {
            let end = self.functions.get(at + 1).map_or(self.code.len(), |next| next.span.start);
            let body = self.code.get(function.span.start..end).unwrap_or_default();
            let used = uses.entry(&function.name).or_default();
            // A number may touch a name, as in `2f(x)`.
            let tokens = body.split(|byte| !is_in_word(byte)).map(|token| {
                &token[token.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
            });
            used.extend(tokens.filter(|token| words.contains(token)));
            used.extend(
                symbols.iter().filter(|symbol| memchr::memmem::find(body, symbol).is_some()),
            );
        }
        let line = |(name, used)| [vec![name], Vec::from_iter(used)].concat().join(&b' ');
        uses.into_iter().map(line).collect::<Vec<_>>().join(&b'\n')
    }
}

/// Code with all that lies within braces blanked.
fn top_level(code: &[u8]) -> Vec<u8> {
    let mut depth = 0usize;
    let outermost = |&byte: &u8| {
        depth = depth.saturating_sub(usize::from(byte == b'}'));
        let kept = if depth == 0 { byte } else { b' ' };
        depth += usize::from(byte == b'{');
        kept
    };
    code.iter().map(outermost).collect()
}

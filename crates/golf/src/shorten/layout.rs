//! Takes the layout out of a source, and puts the shortest one back.
//!
//! Moves work on the plain form, in which every statement ends in `;`, a space stands on
//! each side of a keyword and nowhere needless, and an indented block is in brackets:
//!
//! ```text
//! for x in a:      expand                        minify
//!     if x:        ----->  for x in a«if x«f(x);»»  ---->  for x in a:
//!         f(x)                                              if x:f(x)
//! ```
//!
//! So no move has to join lines or cut indentation, and each is valued after both.

use super::syntax::{DEDENT, INDENT, Kind, Syntax, is_listed};

/// A token, with the white space that came before it.
#[derive(Clone, Copy)]
struct Word<'a> {
    kind: Kind,
    text: &'a [u8],
    gap: &'a [u8],
}

impl Word<'_> {
    const fn mark(kind: Kind, text: &'static [u8]) -> Self {
        Self { kind, text, gap: b"" }
    }
}

const END: Word = Word::mark(Kind::Operator, b";");
const OPEN: Word = Word::mark(Kind::Open, &[INDENT]);
const CLOSE: Word = Word::mark(Kind::Close, &[DEDENT]);

impl Syntax {
    /// The plain form of a source, without its comments.
    pub fn expand(&self, source: &[u8]) -> Vec<u8> {
        if self.keep_space.is_none() {
            return source.into();
        }
        let mut words = self.words(caddie_lang::files::without_bom(source));
        if !self.indented_blocks.is_empty() {
            words = self.bracket_blocks(&words);
        }
        let mut plain = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if let Some(before) = words[..index].last() {
                let hugs = before.kind == Kind::Open
                    || word.kind == Kind::Close
                    || matches!(before.text, b";" | b"," | [DEDENT])
                    || matches!(word.text, b";" | b"," | [INDENT]);
                let is_set_off = !hugs && [before.kind, word.kind].contains(&Kind::Keyword);
                plain.extend(self.gap(before, word, false).or(is_set_off.then_some(b' ')));
                // Even an object's last value gets one; `minify` takes it away again.
                if self.optional_semicolon && word.text == b"}" && before.text != b"{" {
                    plain.push(b';');
                }
            }
            plain.extend(word.text);
        }
        plain.extend(self.optional_semicolon.then_some(b';'));
        plain
    }

    /// The shortest layout of a plain form.
    pub fn minify(&self, plain: &[u8]) -> Vec<u8> {
        if self.keep_space.is_none() {
            return plain.into();
        }
        let mut words = self.words(plain);
        let mut source = Vec::new();
        if self.optional_semicolon {
            let is_needed = |at: &usize| {
                words[*at].text != b";" || words.get(at + 1).is_some_and(|next| next.text != b"}")
            };
            words = (0..words.len()).filter(is_needed).map(|at| words[at]).collect();
        }
        if self.indented_blocks.is_empty() {
            self.write(&words, &mut source);
        } else {
            self.indent_blocks(&words, &mut source);
        }
        source
    }

    fn words<'a>(&self, text: &'a [u8]) -> Vec<Word<'a>> {
        let (mut words, mut gap) = (Vec::new(), &b""[..]);
        for token in self.tokens(text) {
            let (kind, text) = (token.kind, &text[token.span]);
            match kind {
                Kind::Space if text.contains(&b'\n') || !gap.contains(&b'\n') => gap = text,
                Kind::Space | Kind::Comment => {}
                _ => words.push(Word { kind, text, gap: std::mem::take(&mut gap) }),
            }
        }
        words
    }

    /// The one byte of white space that must part two words, if any must.
    fn gap(&self, before: &Word, word: &Word, is_tight: bool) -> Option<u8> {
        if word.gap.is_empty() && is_tight {
            return None;
        }
        let is_break = word.gap.contains(&b'\n') && self.indented_blocks.is_empty();
        let space = if is_break { b'\n' } else { b' ' };
        let pair = [before.text, &[space], word.text].concat();
        let is_kept = self
            .keep_space
            .as_ref()?
            .find_iter(&pair)
            .any(|found| found.range().contains(&before.text.len()));
        let is_dropped = is_tight && self.drop_space.as_ref().is_some_and(|it| it.is_match(&pair));
        (is_kept && !is_dropped && !word.gap.is_empty()).then_some(space)
    }

    fn write(&self, words: &[Word], source: &mut Vec<u8>) {
        for (index, word) in words.iter().enumerate() {
            source.extend(words[..index].last().and_then(|before| self.gap(before, word, true)));
            source.extend(word.text);
        }
    }

    fn bracket_blocks<'a>(&self, words: &[Word<'a>]) -> Vec<Word<'a>> {
        let mut plain: Vec<Word> = Vec::new();
        // The indentation of each header whose block is open.
        let mut headers = Vec::new();
        let (mut depth, mut column, mut awaits_colon) = (0usize, 0, false);
        let end_line = |plain: &mut Vec<Word>, headers: &mut Vec<usize>, column| {
            if plain.last().is_some_and(|last| !matches!(last.text, b";" | [INDENT | DEDENT])) {
                plain.push(END);
            }
            while headers.pop_if(|header| *header >= column).is_some() {
                plain.push(CLOSE);
            }
        };
        for (index, word) in words.iter().enumerate() {
            let is_break = word.gap.contains(&b'\n') && !word.gap.contains(&b'\\');
            if index == 0 || (is_break && depth == 0) {
                let indentation = word.gap.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                column = indentation.iter().map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum();
                end_line(&mut plain, &mut headers, column);
                awaits_colon = is_listed(&self.indented_blocks, word.text);
            }
            match word.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            if awaits_colon && depth == 0 && word.text == b":" {
                awaits_colon = false;
                headers.push(column);
                plain.push(OPEN);
            } else {
                plain.push(*word);
            }
        }
        end_line(&mut plain, &mut headers, 0);
        plain
    }

    fn indent_blocks(&self, words: &[Word], source: &mut Vec<u8>) {
        let is_mark = |word: &Word| matches!(word.text, b";" | [INDENT | DEDENT]);
        let statements: Vec<&[Word]> = words.split_inclusive(is_mark).collect();
        let mark =
            |statement: &[Word]| statement.last().filter(|it| is_mark(it)).map(|it| it.text[0]);
        // What joins the next simple statement to the line so far, if it can be joined.
        let (mut depth, mut joint): (usize, Option<&[u8]>) = (0, None);
        for (index, statement) in statements.iter().enumerate() {
            let body = &statement[..statement.len() - usize::from(mark(statement).is_some())];
            if let Some(first) = body.first() {
                let is_alone =
                    mark(statement) == Some(INDENT) || is_listed(&self.own_line, first.text);
                match joint.filter(|_| !is_alone) {
                    Some(joint) => source.extend(joint),
                    None if source.is_empty() => {}
                    None => source.extend([b'\n'].into_iter().chain((0..depth).map(|_| b' '))),
                }
                self.write(body, source);
                joint = (!is_alone).then_some(b";");
            }
            match mark(statement) {
                Some(INDENT) => {
                    source.push(b':');
                    depth += 1;
                    let mut later = statements[index + 1..].iter().filter_map(|it| mark(it));
                    joint = (later.find(|&mark| mark != b';') != Some(INDENT)).then_some(b"");
                }
                Some(DEDENT) => (depth, joint) = (depth.saturating_sub(1), None),
                _ => {}
            }
        }
    }
}

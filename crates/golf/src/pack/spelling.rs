//! The ways to spell one program: its names, spaces, quotes and line breaks.

use rand::Rng;
use rand::seq::IndexedRandom;

/// What a slot holds: a byte, [`NOTHING`], or after that one of the longer names.
pub type Choice = usize;
pub const NOTHING: Choice = 256;
pub const NEWLINE: Choice = b'\n' as Choice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Space,
    Quote,
    Break,
    Import,
}

/// How often a change is of each kind.
const WEIGHTS: [(Kind, u32); 5] =
    [(Kind::Name, 20), (Kind::Space, 2), (Kind::Break, 3), (Kind::Quote, 1), (Kind::Import, 1)];

pub struct Slot {
    pub kind: Kind,
    pub options: Vec<Choice>,
    /// The slots that must hold something else.
    pub rivals: Vec<usize>,
}

pub enum Piece {
    Text(Vec<u8>),
    Slot(usize),
    /// A new line if all of `slots` hold [`NEWLINE`], and otherwise `joint`.
    Break {
        slots: Vec<usize>,
        joint: &'static [u8],
        indent: usize,
        depth: usize,
    },
    /// A line of the text if its slot holds [`NEWLINE`], and otherwise a part of the wrapper.
    Import {
        slot: usize,
        line: Vec<u8>,
        in_wrapper: Vec<u8>,
    },
}

#[derive(Default)]
pub struct Spellings {
    pub pieces: Vec<Piece>,
    slots: Vec<Slot>,
    long_names: Vec<Vec<u8>>,
    /// For each kind, the slots that have a choice.
    open: [Vec<usize>; WEIGHTS.len()],
    /// The choices nearest to the source.
    pub as_written: Vec<Choice>,
}

/// One spelling, written out.
#[derive(Clone, Default)]
pub struct Spelled {
    pub text: Vec<u8>,
    pub imports: Vec<u8>,
}

impl Spellings {
    pub fn verbatim(source: &[u8]) -> Self {
        Self { pieces: vec![Piece::Text(source.into())], ..Self::default() }
    }

    pub fn add_slot(&mut self, slot: Slot, choice: Choice) -> usize {
        if slot.options.len() > 1 {
            self.open[slot.kind as usize].push(self.slots.len());
        }
        self.slots.push(slot);
        self.as_written.push(choice);
        self.slots.len() - 1
    }

    pub fn add_text(&mut self, text: &[u8]) {
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => last.extend(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    pub fn name(&mut self, name: &[u8]) -> Choice {
        if let [letter] = name {
            return Choice::from(*letter);
        }
        self.long_names.push(name.into());
        NOTHING + self.long_names.len()
    }

    /// The source with one-letter names, and its layout as it is or as short as it can be.
    pub fn start(&self, is_tight: bool) -> Vec<Choice> {
        let mut choices = self.as_written.clone();
        for (index, slot) in self.slots.iter().enumerate() {
            let is_free =
                |option: &&Choice| slot.rivals.iter().all(|&rival| choices[rival] != **option);
            let shorter = match slot.kind {
                Kind::Name if choices[index] > NOTHING => slot.options.iter().find(is_free),
                Kind::Space | Kind::Break if is_tight => {
                    slot.options.iter().find(|option| **option == NOTHING)
                }
                _ => None,
            };
            choices[index] = shorter.copied().unwrap_or(choices[index]);
        }
        choices
    }

    pub fn spell(&self, choices: &[Choice], spelled: &mut Spelled) {
        let Spelled { text, imports } = spelled;
        text.clear();
        imports.clear();
        for piece in &self.pieces {
            match piece {
                Piece::Text(fixed) => text.extend_from_slice(fixed),
                Piece::Slot(slot) => match choices[*slot] {
                    NOTHING => {}
                    byte @ ..NOTHING => text.push(byte as u8),
                    long => text.extend_from_slice(&self.long_names[long - NOTHING - 1]),
                },
                Piece::Break { slots, joint, indent, depth } => {
                    if slots.iter().all(|&slot| choices[slot] == NEWLINE) {
                        text.push(b'\n');
                        text.resize(text.len() + depth, choices[*indent] as u8);
                    } else {
                        text.extend_from_slice(joint);
                    }
                }
                Piece::Import { slot, line, in_wrapper } => match choices[*slot] {
                    NEWLINE => text.extend_from_slice(line),
                    _ => imports.extend_from_slice(in_wrapper),
                },
            }
        }
    }

    /// Makes a random change. If it is false there was none, and the choices are spoilt.
    pub fn change(&self, choices: &mut [Choice], text: &[u8], random: &mut impl Rng) -> bool {
        let open = |kind: Kind| &self.open[kind as usize];
        let weight = |&(kind, weight): &(Kind, u32)| if open(kind).is_empty() { 0 } else { weight };
        let Ok(&(kind, _)) = WEIGHTS.choose_weighted(random, weight) else { return false };
        let slot = open(kind)[random.random_range(..open(kind).len())];
        let old = choices[slot];
        let new = self.pick(slot, text, random);
        if old == new {
            return false;
        }
        if kind != Kind::Name {
            let changed = if random.random() { &[slot][..] } else { open(kind) };
            for &slot in changed {
                if choices[slot] == old && self.slots[slot].options.contains(&new) {
                    choices[slot] = new;
                }
            }
            return true;
        }
        // Variables of one name are often parts of one match, which lasts if all are renamed.
        let mut renamed = vec![slot];
        if random.random() {
            renamed
                .extend(open(kind).iter().filter(|&&other| other != slot && choices[other] == old));
        }
        if random.random_ratio(1, 3) {
            renamed.extend(open(kind).iter().filter(|&&other| choices[other] == new));
        }
        self.trade(choices, renamed, [old, new])
    }

    /// A name is best taken from the letters that the text already has.
    fn pick(&self, slot: usize, text: &[u8], random: &mut impl Rng) -> Choice {
        let Slot { kind, options, .. } = &self.slots[slot];
        let draws = if *kind == Kind::Name && random.random_ratio(7, 8) { 16 } else { 0 };
        let mut drawn =
            (0..draws).filter_map(|_| text.choose(random)).map(|&byte| Choice::from(byte));
        let common = drawn.find(|byte| options.contains(byte));
        common.unwrap_or_else(|| options[random.random_range(..options.len())])
    }

    /// Gives each of these slots the other of two names, and then each rival that is in the way.
    fn trade(&self, choices: &mut [Choice], mut slots: Vec<usize>, names: [Choice; 2]) -> bool {
        let mut done = 0;
        while let Some(&slot) = slots.get(done) {
            let Slot { options, rivals, .. } = &self.slots[slot];
            choices[slot] = names[usize::from(choices[slot] == names[0])];
            if !options.contains(&choices[slot]) {
                return false;
            }
            for &rival in rivals {
                if choices[rival] == choices[slot] && !slots.contains(&rival) {
                    slots.push(rival);
                }
            }
            done += 1;
        }
        true
    }
}

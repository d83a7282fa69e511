//! The search, on trials that run no program.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use caddie_lang::syntax::{Lexemes, Lexer, NEVER, Words};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng as Random;

use super::choices::Choices;
use super::hazards::Hazards;
use super::likely::Likely;
use super::parts::{self, Part};
use super::sweep::Sweep;
use super::{Distance, Filling, Mark, Reading, Search, Sketch, Trace, Trials, Visit};

fn lexer() -> Lexer {
    let [comment, literal, operator] = [NEVER; 3].map(String::from);
    let [string, number, name] = ["'[^']*'", r"\d+", r"\w+"].map(String::from);
    Lexer::new(&Lexemes { comment, string, literal, number, name, operator }, Words::default())
        .unwrap()
}

/// Only one filling is right, and the distance is the share of the holes that differ from it.
struct Secret {
    filling: Filling,
    is_found: bool,
    runs: usize,
    /// With less, it passes one case and then runs out of time.
    patience: u32,
}

impl Trials for Secret {
    fn sift(&mut self, _: usize, fillings: &[Filling], patience: u32) -> Result<Vec<Mark>> {
        self.runs += 1;
        let mark = |filling: &Filling| match *filling == self.filling {
            true if patience < self.patience => {
                Mark { passed: 1, failed: Some(1), is_slow: true, share: 0.0 }
            }
            is_right => Mark { failed: (!is_right).then_some(0), ..Mark::default() },
        };
        Ok(fillings.iter().map(mark).collect())
    }

    fn distances(&mut self, _: usize, fillings: &[Filling]) -> Result<Option<Vec<Distance>>> {
        let distance = |filling: &Filling| {
            let wrong =
                filling.iter().zip(&self.filling).filter(|(own, right)| own != right).count();
            Distance { share: wrong as f32, hash: caddie_lang::program::hash(filling) }
        };
        Ok(Some(fillings.iter().map(distance).collect()))
    }

    fn trace(&mut self, _: usize, _: &Filling, _: Trace) -> Result<Vec<Visit>> {
        Ok(Vec::new())
    }

    fn cases(&self) -> usize {
        2
    }

    fn offer(&mut self, _: usize, filling: &Filling) -> Result<()> {
        self.is_found = *filling == self.filling;
        Ok(())
    }

    fn best(&self) -> Option<Filling> {
        self.is_found.then(|| self.filling.clone())
    }

    fn room(&self) -> Option<usize> {
        // A slow one has a rival that is a byte longer.
        let length = self.filling.concat().len();
        self.is_found.then_some(length).or((self.patience > 0).then_some(length + 1))
    }

    fn is_over(&self) -> bool {
        self.runs > 100_000
    }
}

#[test]
fn holes_are_told_from_other_names_and_their_spaces_are_listed() {
    let sketch = Sketch::new(b"if __name__:\n __e or  __n1 *__n1,'a __s'").unwrap();
    let filling = ["x", "12", "b"].map(String::from);
    assert_eq!(sketch.write(&filling), b"if __name__:\n x or  12 *12,'a b'");
    assert_eq!((sketch.cost(&filling), sketch.spaces(&filling)), (6, vec![15..16, 18..20, 22..23]));
    let takes = |source: &str| Sketch::new(source.as_bytes()).unwrap().takes_variables(&lexer());
    assert_eq!(
        ["x%__n", "'%__n'", "0x__n", "__n.5", "__e"].map(takes),
        [true, false, false, false, false]
    );
}

#[test]
fn the_sweep_hands_out_each_filling_that_fits_once() {
    let (sketch, choices) =
        (Sketch::new(b"__n1 __n __n1").unwrap(), [Choices::Numbers, Choices::Numbers]);
    let (mut sweep, mut seen, room) =
        (Sweep::new(&sketch, &choices, &[1.0]), HashSet::new(), Some(6));
    while let Some(batch) = sweep.take(room) {
        assert!(!sweep.is_done(room));
        for filling in batch.fillings(&choices) {
            assert!(sketch.fits(&filling, room) && seen.insert(filling));
        }
        sweep.record(&batch, &[], Duration::from_millis(1));
    }
    assert!(sweep.is_done(room));
    assert_eq!(seen.len(), 10 * (10 + 108 + 972) + 108 * 10);
}

#[test]
fn a_secret_is_found_by_the_sweep_or_by_evolution() {
    for (source, secret) in [
        ("__n __n", "7 482"),
        (&*"__n ".repeat(14), "3 1 4 1 5 9 2 6 5 3 5 8 9 7"),
        ("x __e", "x%3"),
    ] {
        let sketch = Sketch::new(source.as_bytes()).unwrap();
        let filling = secret.split(' ').map(Into::into).collect();
        let mut threads = [Secret { filling, is_found: false, runs: 0, patience: 0 }];
        let search = Search::new(&sketch, "python3", &lexer(), 1, &mut threads[0]).unwrap();
        assert!(search.run(&[1.0], &mut threads).unwrap() && threads[0].is_found, "{secret}");
    }
}

#[test]
fn the_search_does_not_end_while_a_shorter_filling_waits_for_more_time() {
    let sketch = Sketch::new(b"__n").unwrap();
    let mut threads = [Secret { filling: vec!["7".into()], is_found: false, runs: 0, patience: 3 }];
    let search = Search::new(&sketch, "python3", &lexer(), 1, &mut threads[0]).unwrap();
    assert!(search.run(&[1.0], &mut threads).unwrap() && threads[0].is_found);
}

#[test]
fn likely_fillings_come_once_and_the_usual_ones_first() {
    let choices = [Choices::Numbers, Choices::Numbers, Choices::Numbers];
    let fillings = Vec::from_iter(Likely::new(&choices).take(20_000).map(|texts| texts.join(" ")));
    assert_eq!(HashSet::<&String>::from_iter(&fillings).len(), 20_000);
    let place = |filling| fillings.iter().position(|own| own == filling).unwrap();
    assert!(["1 1 1", "0 2 1", "10 1 1", "7 6 7"].map(place).is_sorted());
    assert_eq!(Likely::new(&[Choices::Numbers, Choices::Strings]).count(), 0);
}

#[test]
fn a_change_that_always_crashes_is_seldom_tried_again() {
    let (mut hazards, mut random) = (Hazards::default(), Random::seed_from_u64(1));
    let changes = [(0, "0".to_string()), (0, "2".into()), (1, "0".into())];
    for turn in 0..100 {
        hazards.note(changes[0].clone(), false);
        hazards.note(changes[1].clone(), turn % 2 == 0);
    }
    let counts =
        changes.map(|change| (0..1000).filter(|_| hazards.allows(&change, &mut random)).count());
    assert!(matches!(counts, [1..50, 1000, 1000]), "{counts:?}");
}

#[test]
fn parts_are_taken_of_what_has_a_value_and_is_no_integer() {
    for (language, length) in [("python2", "len(g[i])"), ("javascript", "g[i].length")] {
        let reading = |part: &Part| match &*part.text {
            "g" | "g[i]" => Reading::Whole,
            text if text == "i" || text == length => Reading::Integer(3),
            _ => Reading::Error,
        };
        let names = ["g", "i", "x"].map(|name| Part { text: name.into(), bits: 2 }).into();
        let mut read = |parts: &[Part]| Ok(vec![parts.iter().map(reading).collect()]);
        let found = parts::discover(language, names, &mut read).unwrap();
        assert_eq!(Vec::from_iter(found.integers.iter().map(|part| &part.text)), ["i", length]);
    }
}

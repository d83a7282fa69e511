//! The range of values that a column of cases suggests, and random values from it.

use caddie_lang::value::{Base, Type, Value};
use itertools::Itertools;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

/// A list or a string is never made longer than this.
const LONGEST: usize = 64;

pub enum Domain {
    /// Between the least and the most that were seen.
    Integer(i64, i64),
    Float(f64, f64),
    /// One of the values that were seen.
    OneOf(Vec<Value>),
    /// A list whose places each have a domain of their own.
    Tuple(Vec<Domain>),
    List(Box<List>),
}

/// A list, or a string as the list of its characters.
pub struct List {
    is_string: bool,
    lengths: (usize, usize),
    item: Domain,
    /// Those of [`TRAITS`] that every list had.
    traits: Vec<Trait>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trait {
    Sorted,
    Distinct,
    /// Its items are lists or strings of one length.
    Rectangular,
    Square,
}

const TRAITS: [Trait; 4] = [Trait::Sorted, Trait::Distinct, Trait::Rectangular, Trait::Square];

impl Trait {
    fn holds(self, items: &[Value]) -> bool {
        let lengths = || items.iter().map(length);
        match self {
            Self::Sorted => {
                items.iter().all(Value::is_number) && items.iter().map(Value::as_f64).is_sorted()
            }
            Self::Distinct => items.iter().all_unique(),
            Self::Rectangular => lengths().all(|length| length.is_some()) && lengths().all_equal(),
            Self::Square => lengths().all(|length| length == Some(items.len())),
        }
    }
}

/// The items of a list, or the characters of a string.
fn items(value: &Value) -> Option<Vec<Value>> {
    let characters =
        |text: &str| text.chars().map(|character| character.to_string().into()).collect();
    value.as_array().cloned().or(value.as_str().map(characters))
}

pub fn length(value: &Value) -> Option<usize> {
    value.as_array().map(Vec::len).or(value.as_str().map(|text| text.chars().count()))
}

impl Domain {
    pub fn of(values: &[Value]) -> Self {
        let common = Type::of_all(values);
        let integers = values.iter().filter_map(Value::as_i64).minmax().into_option();
        let floats = values.iter().filter_map(Value::as_f64).minmax().into_option();
        let lists: Vec<Vec<Value>> = values.iter().filter_map(items).collect();
        let lengths = lists.iter().map(Vec::len).minmax().into_option().unwrap_or_default();
        match (common.depth, common.base, integers, floats) {
            (0, Base::Int | Base::Long, Some((least, most)), _) => Self::Integer(least, most),
            (0, Base::Float, _, Some((least, most))) => Self::Float(least, most),
            (0, Base::String, ..) if lengths.1 > 1 => List::of(&lists, lengths, true),
            (0, ..) => Self::OneOf(values.iter().unique().cloned().collect()),
            _ => Self::tuple(&lists).unwrap_or_else(|| List::of(&lists, lengths, false)),
        }
    }

    /// The domain of lists whose places differ in the kind of their value, and always alike.
    fn tuple(lists: &[Vec<Value>]) -> Option<Self> {
        let kinds = |list: &Vec<Value>| list.iter().map(std::mem::discriminant).collect_vec();
        let kinds = lists.iter().map(kinds).all_equal_value().ok()?;
        let place = |at: usize| Self::of(&lists.iter().map(|list| list[at].clone()).collect_vec());
        (!kinds.iter().all_equal()).then(|| Self::Tuple((0..kinds.len()).map(place).collect()))
    }

    /// Whether a value lies in it.
    pub fn fits(&self, value: &Value) -> bool {
        match self {
            Self::Integer(least, most) => {
                value.as_i64().is_some_and(|number| (*least..=*most).contains(&number))
            }
            Self::Float(least, most) => {
                value.as_f64().is_some_and(|number| (*least..=*most).contains(&number))
            }
            Self::OneOf(values) => values.contains(value),
            Self::Tuple(places) => value.as_array().is_some_and(|items| {
                items.len() == places.len()
                    && places.iter().zip(items).all(|(place, item)| place.fits(item))
            }),
            Self::List(list) => items(value).is_some_and(|items| {
                value.is_string() == list.is_string
                    && (list.lengths.0..=list.lengths.1).contains(&items.len())
                    && items.iter().all(|item| list.item.fits(item))
                    && list.traits.iter().all(|property| property.holds(&items))
            }),
        }
    }

    /// A random value. It nearly always fits.
    pub fn generate(&self, random: &mut Random) -> Value {
        match self {
            Self::Integer(least, most) => integer(*least, *most, random).into(),
            Self::Float(least, most) => {
                let share: f64 = random.random();
                (((least * (1.0 - share) + most * share) * 100.0).round() / 100.0).into()
            }
            Self::OneOf(values) => values.choose(random).cloned().unwrap_or_default(),
            Self::Tuple(places) => places.iter().map(|place| place.generate(random)).collect(),
            Self::List(list) => list.generate(list.length(random), random),
        }
    }

    /// A value with one part of it made anew. That keeps what no domain can see, such as being
    /// nearly a palindrome.
    pub fn mutate(&self, value: &Value, random: &mut Random) -> Value {
        let Some(mut items) = items(value).filter(|items| !items.is_empty()) else {
            return self.generate(random);
        };
        let at = random.random_range(0..items.len());
        match (self, random.random_range(0..5)) {
            (Self::Tuple(places), _) => items[at] = places[at].mutate(&items[at], random),
            (Self::List(_), 0) => drop(items.remove(at)),
            (Self::List(_), 1) => {
                items.insert(random.random_range(0..=items.len()), items[at].clone())
            }
            (Self::List(list), _) => items[at] = list.item.mutate(&items[at], random),
            _ => return self.generate(random),
        }
        if let Self::List(list) = self { list.value(items) } else { items.into() }
    }
}

impl List {
    fn of(lists: &[Vec<Value>], lengths: (usize, usize), is_string: bool) -> Domain {
        // A few short lists are sorted or distinct by chance.
        let are_many = lists.iter().filter(|list| list.len() > 2).count() > 2;
        let is_shared = |property: &Trait| {
            (are_many || !matches!(property, Trait::Sorted | Trait::Distinct))
                && lists.iter().all(|list| property.holds(list))
        };
        let traits = TRAITS.into_iter().filter(is_shared).collect();
        let item = Domain::of(&lists.concat());
        Domain::List(Box::new(Self { is_string, lengths, item, traits }))
    }

    fn length(&self, random: &mut Random) -> usize {
        let (least, most) = self.lengths;
        integer(least as i64, most.min(LONGEST).max(least) as i64, random) as usize
    }

    fn generate(&self, length: usize, random: &mut Random) -> Value {
        let width = match &self.item {
            Domain::List(row) if self.traits.contains(&Trait::Square) => Some((row, length)),
            Domain::List(row) if self.traits.contains(&Trait::Rectangular) => {
                Some((row, row.length(random)))
            }
            _ => None,
        };
        let mut items = Vec::new();
        for _ in 0..length {
            items.push(match width {
                Some((row, width)) => row.generate(width, random),
                None => self.item.generate(random),
            });
        }
        self.value(items)
    }

    fn value(&self, mut items: Vec<Value>) -> Value {
        if self.traits.contains(&Trait::Distinct) {
            items = items.into_iter().unique().collect();
        }
        if self.traits.contains(&Trait::Sorted) {
            items.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        }
        match self.is_string {
            true => String::from_iter(items.iter().filter_map(Value::as_str)).into(),
            false => items.into(),
        }
    }
}

/// Each number of digits is as likely as any other, so small numbers are common.
fn integer(least: i64, most: i64, random: &mut Random) -> i64 {
    let middle = 0.clamp(least, most);
    let bits = 64 - most.abs_diff(middle).max(least.abs_diff(middle)).leading_zeros();
    let reach = (u64::MAX >> 1)
        .checked_shr(63 - random.random_range(bits.min(2)..=bits).min(63))
        .unwrap_or(0) as i64;
    random.random_range(
        middle.saturating_sub(reach).max(least)..=middle.saturating_add(reach).min(most),
    )
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use serde_json::json;

    use super::*;

    #[test]
    fn new_values_keep_what_the_old_ones_have_in_common() {
        let mut random = Random::seed_from_u64(1);
        for (seen, misfits) in [
            (json!([3, 90, i64::MAX]), json!([2, 3.5, "3"])),
            (json!([i64::MIN, -1]), json!([0])),
            (json!(["ab", "bca"]), json!(["a", "abd", ["a", "b"]])),
            (json!([[1, 2, 9], [0, 4, 5, 7], [3, 6, 8]]), json!([[2, 1, 9], [1, 1, 2], [1, 2]])),
            (json!([[[1]], [[0, 1], [1, 1]]]), json!([[[1, 0]], [[1], [0]]])),
            (json!([["a", 1], ["b", 7]]), json!([[1, "a"], ["c", 1]])),
        ] {
            let domain = Domain::of(seen.as_array().unwrap());
            assert!(seen.as_array().unwrap().iter().all(|value| domain.fits(value)), "{seen}");
            assert!(!misfits.as_array().unwrap().iter().any(|value| domain.fits(value)), "{seen}");
            let new =
                (0..200).map(|_| domain.generate(&mut random)).filter(|value| domain.fits(value));
            assert!(new.unique().count() > 8, "{seen}");
        }
    }
}

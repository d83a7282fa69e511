//! Remembers what a program said, since one case is asked about many times.

use quick_cache::{Weighter, sync::Cache};

const BUDGET: u64 = 256 << 20;

/// Values by the texts that were asked about, within a budget of bytes.
pub type Memo<V> = Cache<Vec<Vec<u8>>, V, Bytes<V>>;

/// Weighs a key, and a value by the function that it holds.
#[derive(Clone)]
pub struct Bytes<V>(fn(&V) -> usize);

impl<V> Weighter<Vec<Vec<u8>>, V> for Bytes<V> {
    fn weight(&self, key: &Vec<Vec<u8>>, value: &V) -> u64 {
        (size_of::<V>() + self.0(value) + key.iter().map(Vec::len).sum::<usize>()) as u64
    }
}

pub fn new<V: Clone>(size: fn(&V) -> usize) -> Memo<V> {
    Cache::with_weighter(32, BUDGET, Bytes(size))
}

//! Huffman code lengths, and the code words that lengths stand for.

/// Sets a length of at most `limit` for each symbol that is used, and 0 for the rest.
pub fn lengths(counts: &[u32], limit: u8, lengths: &mut [u8]) {
    lengths.fill(0);
    let mut leaves: Vec<(u32, usize)> = counts.iter().copied().zip(0..).collect();
    leaves.retain(|leaf| leaf.0 > 0);
    leaves.sort_unstable();
    if leaves.len() < 2 {
        return leaves.iter().for_each(|leaf| lengths[leaf.1] = 1);
    }
    loop {
        let depths = depths(leaves.iter().map(|leaf| leaf.0).collect());
        if depths[0] <= limit {
            return leaves.iter().zip(depths).for_each(|(leaf, depth)| lengths[leaf.1] = depth);
        }
        // Flatter weights give a shallower tree.
        leaves.iter_mut().for_each(|leaf| leaf.0 = leaf.0.div_ceil(2));
    }
}

/// The depth of each leaf, for weights in rising order. Inner nodes are made in rising order
/// too, so the lightest node is at the head of one of two queues.
fn depths(mut weights: Vec<u32>) -> Vec<u8> {
    let leaves = weights.len();
    let mut parents = vec![0; 2 * leaves - 1];
    let (mut leaf, mut inner) = (0, leaves);
    for parent in leaves..parents.len() {
        let mut weight = 0;
        for _ in 0..2 {
            let takes_leaf = leaf < leaves && (inner == parent || weights[leaf] <= weights[inner]);
            let head = if takes_leaf { &mut leaf } else { &mut inner };
            (parents[*head], weight) = (parent, weight + weights[*head]);
            *head += 1;
        }
        weights.push(weight);
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len() - 1).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths
}

/// Bits in the order of the stream, the first one lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub bits: u64,
    pub length: u32,
}

impl Word {
    /// The low `length` bits of a number.
    pub fn new(value: usize, length: u32) -> Self {
        Self { bits: value as u64 & ((1 << length) - 1), length }
    }

    pub fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << self.length, length: self.length + next.length }
    }
}

/// The canonical code: words count up, by length and then by symbol.
pub fn words(lengths: &[u8]) -> Vec<Word> {
    let mut next = [0u32; 17];
    lengths
        .iter()
        .filter(|&&length| length > 0)
        .for_each(|&length| next[usize::from(length) + 1] += 1);
    for length in 1..next.len() {
        next[length] = (next[length] + next[length - 1]) << 1;
    }
    let word = |&length: &u8| {
        let code = &mut next[usize::from(length)];
        let bits = u64::from(code.reverse_bits()) >> (32 - length);
        *code += 1;
        Word { bits, length: length.into() }
    };
    lengths.iter().map(word).collect()
}

//! Two or three ASCII characters in each code point.

use serde::Deserialize;

/// Three characters are the remainders of one code point by three moduli. Each row is
/// pairwise coprime, and its product is below the number of code points.
const MODULI: [[u32; 3]; 7] = [
    [101, 102, 103],
    [101, 102, 107],
    [101, 103, 104],
    [101, 103, 105],
    [101, 103, 106],
    [101, 103, 107],
    [101, 104, 105],
];
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A code point below this might be a quote, a backslash or a control character.
const FIRST_PLAIN: u32 = 0xa0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CharPacker {
    template: String,
    #[serde(default)]
    pairs: Option<Order>,
    /// For triples: how a remainder becomes a character.
    #[serde(default)]
    add: u32,
    #[serde(default)]
    xor: u32,
}

/// Which byte of a UTF-16 unit comes first.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    LowFirst,
    HighFirst,
}

impl Order {
    pub fn arrange(self, [first, second]: [u8; 2]) -> [u8; 2] {
        match self {
            Self::LowFirst => [first, second],
            Self::HighFirst => [second, first],
        }
    }
}

impl CharPacker {
    /// The wrapper with the source in it, unless the source has a character that does not fit.
    pub fn pack(&self, source: &[u8]) -> Option<String> {
        if !source.is_ascii() {
            return None;
        }
        let Some(order) = self.pairs else {
            let orders =
                MODULI.iter().flat_map(|row| ORDERS.map(|order| order.map(|column| row[column])));
            return orders.into_iter().find_map(|moduli| self.pack_triples(source, moduli));
        };
        let point = |pair| char::from_u32(u16::from_le_bytes(order.arrange(pair)).into());
        let plain = |pair| point(pair).filter(|&point| u32::from(point) > 0xff);
        let text: Option<String> = self.groups(source).map(plain).collect();
        Some(self.template.replace("{text}", &text?))
    }

    /// The last group is filled up with line breaks, which suit even the end of a here-document,
    /// or with spaces if it cannot hold those.
    fn groups<const N: usize>(&self, source: &[u8]) -> impl Iterator<Item = [u8; N]> {
        let filler = if self.add > u32::from(b'\n') { b' ' } else { b'\n' };
        source
            .chunks(N)
            .map(move |group| std::array::from_fn(|at| *group.get(at).unwrap_or(&filler)))
    }

    /// It fails if a triple falls on a surrogate, which other moduli may avoid.
    fn pack_triples(&self, source: &[u8], moduli: [u32; 3]) -> Option<String> {
        let point = |triple: [u8; 3]| {
            let (mut point, mut step) = (0, 1);
            for (byte, modulus) in triple.into_iter().zip(moduli) {
                let remainder = (u32::from(byte) ^ self.xor).checked_sub(self.add)?;
                point = (0..modulus)
                    .map(|steps| point + steps * step)
                    .find(|candidate| candidate % modulus == remainder)?;
                step *= modulus;
            }
            char::from_u32(if point < FIRST_PLAIN { point + step } else { point })
        };
        let text: String = self.groups(source).map(point).collect::<Option<_>>()?;
        let letters: String =
            moduli.iter().filter_map(|&modulus| char::from_u32(modulus)).collect();
        let numbers = moduli.map(|modulus| modulus.to_string()).join(",");
        let wrapper = self.template.replace("{letters}", &letters).replace("{numbers}", &numbers);
        Some(wrapper.replace("{text}", &text))
    }
}

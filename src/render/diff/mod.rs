//! Shows how an output differs from the nearest right one. The text holds colour codes.

mod beside;
mod style;
mod unified;

pub use beside::beside;
pub use unified::unified;

#[cfg(test)]
mod tests {
    use caddie_judge::challenge::{self, Alphabet, Case};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
            #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

            #[test]
            fn any_output_is_shown_without_its_control_characters(
                output in "[.1-7 \n\r\0\u{feff}é]{0,40}",
            ) {
                let bricks = challenge::named("bricks".as_ref()).unwrap();
    let case = Case::new("0000\n00.0\n");
    let output = output.as_bytes();
                let alphabet = Alphabet::standard(&bricks.spec().symbols);
                let nearest = bricks.nearest(&case, output, &alphabet).unwrap();
                let shown = super::beside(output, &nearest) + &super::unified(output, &nearest.text, ["a", "b"]);
                prop_assert!(!shown.contains(['\r', '\0']));
            }
        }
}

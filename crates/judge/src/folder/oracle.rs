//! What only a challenge's own programs can say: new inputs, legal inputs, and answers.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use caddie_lang::files::SavedText;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::definition::Definition;
use super::memo::{self, Memo};
use super::stored;
use super::tool::{Lazy, Tool, on_input};
use crate::challenge::{Case, json};
use crate::run::{Ending, Host};

pub struct Oracle {
    reference: Option<Tool>,
    generator: Option<Tool>,
    validator: Option<Tool>,
    has_json_values: bool,
    answers: Memo<Vec<u8>>,
    inputs: Memo<Vec<u8>>,
    objections: Memo<Option<String>>,
}

impl Oracle {
    pub fn new(definition: &Definition, host: &Arc<Lazy<Host>>) -> Self {
        let generator = definition.generator.as_ref().map(|generator| &generator.source);
        let [reference, generator, validator] =
            [definition.reference.as_ref(), generator, definition.validator.as_ref()]
                .map(|source| source.map(|source| Tool::new(source.clone(), host)));
        let (answers, inputs) = (memo::new(Vec::len), memo::new(Vec::len));
        let objections = memo::new(|_| 0);
        let has_json_values = definition.spec.has_json_values();
        Self { reference, generator, validator, has_json_values, answers, inputs, objections }
    }

    /// What the reference prints for an input.
    pub fn answer(&self, case: &Case) -> Result<Vec<u8>> {
        let input = &case.input[..];
        let arguments = Vec::from_iter(
            case.arguments.iter().map(|argument| String::from_utf8_lossy(argument).into()),
        );
        let reference = self.reference.as_ref().context("the challenge has no reference")?;
        self.answers.get_or_insert_with(&vec![input.into()], || {
            let answer =
                reference.output_of(reference.run(&arguments, input)?, || on_input(input))?;
            if self.has_json_values {
                let whose = || format!("{} {}", reference.source.title(), on_input(input));
                json::answer(&answer).with_context(whose)?;
            }
            Ok(answer)
        })
    }

    /// The generator's input at `index`. Each has a seed of its own, so it can be made alone.
    /// Their numbers go from 1 to `count`, and then start again.
    pub fn generate(&self, seed: u64, index: usize, count: usize) -> Result<Vec<u8>> {
        let generator = self.generator.as_ref().context("the challenge has no generator")?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(index as u64);
        let arguments =
            [random.random_range(1..=i32::MAX).to_string(), (index % count + 1).to_string()];
        let task = || format!("with the arguments {}", arguments.join(" "));
        self.inputs.get_or_insert_with(&arguments.clone().map(Vec::from).to_vec(), || {
            let printed = generator.output_of(generator.run(&arguments, b"")?, task)?;
            let made = || {
                let mut input = stored::clean(&SavedText::new("its output", printed)?);
                if self.has_json_values {
                    input = json::tidy_input(&input)?;
                }
                self.require_legal(&input).map(|()| input)
            };
            made().with_context(|| format!("{} {}", generator.source.title(), task()))
        })
    }

    pub fn require_legal(&self, input: &[u8]) -> Result<()> {
        match self.objection(input)? {
            Some(objection) => bail!(objection),
            None => Ok(()),
        }
    }

    /// Why the validator finds an input illegal, if there is one and it does.
    pub fn objection(&self, input: &[u8]) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        self.objections.get_or_insert_with(&vec![input.into()], || {
            let outcome = validator.run(&[], input)?;
            match outcome.ending {
                Ending::Exited(0 | 42) => Ok(None),
                Ending::Exited(_) => Ok(Some(format!(
                    "{} rejects this input{}",
                    validator.source.title(),
                    validator.last_words(&[outcome.stdout, outcome.stderr].concat())
                ))),
                _ => Err(validator.failure(&outcome, &on_input(input))),
            }
        })
    }
}

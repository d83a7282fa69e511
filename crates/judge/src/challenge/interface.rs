//! The one trait through which every command sees a challenge.

use anyhow::Result;
use caddie_lang::files::SavedText;

use super::alphabet::Alphabet;
use super::case::Case;
use super::nearest::Nearest;
use super::picture::Picture;
use super::spec::Spec;
use super::suite::Suite;
use super::verdict::Rejection;

/// Right outputs, each computed when it is asked for.
pub type Answers<'a> = Box<dyn Iterator<Item = Vec<u8>> + 'a>;

/// Inputs to try in place of a failing one, the most promising first.
pub type Smaller<'a> = Box<dyn Iterator<Item = Result<Case>> + 'a>;

/// Is told the share of a long task that is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Cases and answers are in the challenge's own characters. Only what a user or a
/// submission wrote is in another [`Alphabet`], so those methods take one.
///
/// An `Err` always means "could not decide"; it is never a verdict.
pub trait Challenge: Send + Sync {
    fn spec(&self) -> &Spec;

    /// Reads an input file as people save it, or says where it is not a legal input.
    fn read_input(&self, file: &SavedText, alphabet: &Alphabet) -> Result<Case>;

    /// The right outputs. There are none where the rules ask for nothing to be printed.
    fn solve<'a>(&'a self, case: &'a Case, progress: Progress) -> Result<Answers<'a>>;

    /// A picture for each answer of [`Self::solve`], or for the first only.
    fn pictures(&self, case: &Case, all: bool, progress: Progress) -> Result<Vec<Picture>>;

    /// Why `output` is not right, or `None` if it is.
    fn check(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Option<Rejection>>;

    /// The right output that is most like `output`, in the same alphabet.
    fn nearest(&self, case: &Case, output: &[u8], alphabet: &Alphabet) -> Result<Nearest>;

    /// The cases that a submission must pass. `exhaustive` adds more after the same first ones.
    fn suite(&self, seed: u64, exhaustive: bool) -> Result<Suite<'_>>;

    /// Legal inputs that are strictly smaller than `case`, so that shrinking always ends.
    fn smaller(&self, case: &Case) -> Smaller<'_>;

    /// A case for an input that was made up, with no answer yet, unless the input is illegal.
    fn admit(&self, _input: Vec<u8>) -> Result<Option<Case>> {
        Ok(None)
    }

    /// An alphabet in which `output` is right, as close to `tried` as it can be.
    fn infer_alphabet(&self, case: &Case, output: &[u8], tried: &Alphabet) -> Option<Alphabet> {
        if self.spec().symbols.is_empty() {
            return None;
        }
        let expected = self.solve(case, &|_| ()).ok()?.next()?;
        let alphabet = tried.matching(expected.trim_ascii_end(), output)?;
        matches!(self.check(case, output, &alphabet), Ok(None)).then_some(alphabet)
    }
}

//! Depth-first search for a placement that covers enough cells.

use super::bits::Bits;
use super::chains::Chains;
use super::layout::{Layout, touching};
use super::pieces::{Hand, PIECES, cells_in, pieces_in, shapes_in};
use super::position::Position;

/// The effort allowed to the first attempt on an opening. Each later one gets twice the last.
const FIRST_BUDGET: u64 = 4096;

pub enum Outcome<const N: usize> {
    /// The cells of a placement that covers enough.
    Found(Bits<N>),
    Impossible,
    OutOfBudget,
}

pub struct Search {
    layout: Layout,
    chains: Chains,
    /// Roughly the positions examined in this attempt.
    effort: u64,
    budget: u64,
    /// Whether to place a piece ahead of its turn only when it has very few places.
    cautious: bool,
}

impl Search {
    pub fn new(layout: Layout) -> Self {
        Self { layout, chains: Chains::new(layout), effort: 0, budget: 0, cautious: false }
    }

    /// Tries to win `position`. Attempts alternate between two ways to branch, as a position that
    /// misleads one rarely misleads the other.
    pub fn attempt<const N: usize>(&mut self, position: Position<N>, round: u32) -> Outcome<N> {
        self.effort = 0;
        self.budget = FIRST_BUDGET << round;
        self.cautious = round % 2 == 1;
        self.solve(position)
    }

    fn solve<const N: usize>(&mut self, mut position: Position<N>) -> Outcome<N> {
        if position.is_won() {
            return Outcome::Found(position.joined);
        }
        // Following chains costs about one position for each subset of the hand. Doing it only
        // once as much has been spent below this position keeps it cheap where it is of no help.
        let mut patience = 1 << position.hand.count_ones();
        let mut chains_due = self.effort + patience + 1;
        loop {
            self.effort += 1;
            if self.effort > self.budget {
                return Outcome::OutOfBudget;
            }
            if !position.tighten(self.layout) {
                return Outcome::Impossible;
            }
            if self.effort > chains_due {
                let mut subsets = 0;
                if !self.chains.narrow(&mut position, &mut subsets) {
                    return Outcome::Impossible;
                }
                self.effort += 2 * subsets;
                patience *= 2;
                chains_due = self.effort + patience + 1;
                continue;
            }
            let Some((pieces, cells)) = self.branch(&position) else {
                return Outcome::Impossible;
            };
            match self.try_each(&mut position, pieces, cells, chains_due) {
                Outcome::Impossible => {}
                outcome => return outcome,
            }
        }
    }

    /// Tries the placements of `pieces` that cover one of `cells`, striking each that fails from
    /// `position`. Stops early once the effort passes `pause`.
    fn try_each<const N: usize>(
        &mut self,
        position: &mut Position<N>,
        pieces: Hand,
        cells: Bits<N>,
        pause: u64,
    ) -> Outcome<N> {
        let by_spot = self.layout.anchors_by_spot(cells);
        for (piece, shape) in shapes_in(pieces) {
            for anchor in (position.fits[shape] & touching(shape, &by_spot)).cells() {
                let placed = self.layout.place(shape, anchor);
                if let Some(next) = position.after(self.layout, piece, placed) {
                    match self.solve(next) {
                        Outcome::Impossible => {}
                        outcome => return outcome,
                    }
                }
                position.fits[shape] -= Bits::only(anchor);
                if self.effort > pause {
                    return Outcome::Impossible;
                }
            }
        }
        Outcome::Impossible
    }

    /// Picks the placements to try next, as pieces and the cells that they must cover one of:
    /// the piece with the fewest places anywhere, or else every piece on one corner. `None` if
    /// some group of pieces has no corner left to grow from.
    fn branch<const N: usize>(&self, position: &Position<N>) -> Option<(Hand, Bits<N>)> {
        let groups = [position.joined].into_iter().chain(self.layout.groups(position.loose));
        let corners = groups
            .map(|group| self.layout.diagonals(group) & position.free)
            .min_by_key(|corners| corners.len())?;
        let corner = corners.first()?;

        let by_spot = self.layout.anchors_by_spot(corners);
        let spare = cells_in(position.hand) - position.missing;
        let mut ways_to_grow = 0;
        let (places, rarest) = pieces_in(position.hand)
            .map(|piece| {
                let mut places = 0;
                for shape in PIECES[piece].shapes.clone() {
                    places += position.fits[shape].len();
                    ways_to_grow += (position.fits[shape] & touching(shape, &by_spot)).len();
                }
                // A piece that can be left out settles less.
                let optional = PIECES[piece].cells <= spare;
                (if optional { 3 * (places + 1) } else { places }, piece)
            })
            .min()?;

        let weight = if self.cautious { 16 } else { 3 };
        Some(if places * weight <= ways_to_grow * 4 {
            (1 << rarest, position.free)
        } else {
            (position.hand, Bits::only(corner))
        })
    }
}

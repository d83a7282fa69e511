//! The last resort, which suits any table: conditions that halve the rows until one goal is left.

use super::term::{Term, Workshop};
use crate::operation::{Comparison, Operation};
use crate::table::Allowed;

pub fn decide(workshop: &Workshop, targets: &[Allowed]) -> Option<Term> {
    among(workshop, targets, &mut (0..targets.len()).collect::<Vec<_>>())
}

fn among(workshop: &Workshop, targets: &[Allowed], rows: &mut [usize]) -> Option<Term> {
    let common = rows.iter().fold(Allowed::any(), |all, &row| all.intersection(&targets[row]));
    if let Some(value) = common.members().next() {
        return workshop.literal(value);
    }
    let mut variables =
        (0..workshop.problem.grammar.variables.len()).map(|it| workshop.variable(it));
    let variable =
        variables.find(|it| rows.iter().any(|&row| it.values[row] != it.values[rows[0]]))?;
    rows.sort_by_key(|&row| variable.values[row]);
    let cuts =
        (1..rows.len()).filter(|&at| variable.values[rows[at - 1]] < variable.values[rows[at]]);
    let (below, above) = rows.split_at_mut(cuts.min_by_key(|at| at.abs_diff(rows.len() / 2))?);
    let less = Operation::Compare(Comparison::Less);
    let is_below = workshop.with(&variable, less, variable.values[above[0]])?;
    let (below, above) = (among(workshop, targets, below)?, among(workshop, targets, above)?);
    workshop
        .join(Operation::IfThenElse, &[&is_below, &below, &above])
        .or_else(|| workshop.join(Operation::ThenIfElse, &[&below, &is_below, &above]))
}

//! Which names of a source are one variable, and which variables can be renamed to what.
//!
//! A name bound anywhere in a scope is that scope's throughout. Two variables may share a
//! name unless one would then hide the other from a place where it is used.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::tree::{Mark, Tree};

/// The scope of the whole source: its root node.
const TOP: usize = 0;

pub struct Variable<'a> {
    pub name: &'a [u8],
    /// The nodes that name it.
    pub uses: Vec<usize>,
    /// Whether it must keep its name, as one that the source never binds must.
    pub is_fixed: bool,
    /// The variables that it may not share a name with.
    pub rivals: BTreeSet<usize>,
}

/// A name in the source.
struct Use {
    node: usize,
    /// The scope that it is looked up from, and the one that it is bound in, if it is.
    scope: usize,
    binds: Option<usize>,
    is_parameter: bool,
}

struct Scopes<'a> {
    tree: &'a Tree<'a>,
    /// For each node, the scope that it is evaluated in.
    around: Vec<usize>,
}

impl<'a> Scopes<'a> {
    fn new(tree: &'a Tree<'a>) -> Self {
        let (mut around, mut iterated) = (vec![TOP; tree.nodes.len()], HashSet::new());
        for (index, node) in tree.nodes.iter().enumerate() {
            let is_in_scope = tree.nodes[node.parent].is(Mark::Scope);
            let scope = if is_in_scope { node.parent } else { around[node.parent] };
            let is_outer =
                node.is(Mark::Outer) || node.is(Mark::Iterable) && iterated.insert(scope);
            around[index] = if is_outer { around[scope] } else { scope };
        }
        Self { tree, around }
    }

    /// This scope and those around it, innermost first.
    fn outwards(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| (scope != TOP).then(|| self.around[scope]))
    }

    fn uses(&self) -> Vec<Use> {
        let nodes = &self.tree.nodes;
        let is_under = |mut node: usize, mark: Mark| {
            while !nodes[node].is(mark) && nodes[nodes[node].parent].is(Mark::Pattern) {
                node = nodes[node].parent;
            }
            nodes[node].is(mark)
        };
        let describe = |node: usize| {
            let (scope, is_parameter) = (self.around[node], is_under(node, Mark::Parameter));
            let binds = match nodes[node].is(Mark::Leak) {
                true => self.outwards(scope).find(|&scope| !nodes[scope].is(Mark::Comprehension)),
                false => (is_parameter || is_under(node, Mark::Target)).then_some(scope),
            };
            Use { node, scope, binds, is_parameter }
        };
        let is_name = |&node: &usize| nodes[node].is(Mark::Name) && !nodes[node].is(Mark::Label);
        (0..nodes.len()).filter(is_name).map(describe).collect()
    }

    /// The scopes whose variables something can see by name.
    fn exposed(&self) -> HashSet<usize> {
        let nodes = || self.tree.nodes.iter().enumerate();
        if nodes().any(|(_, node)| node.is(Mark::Reflect) && !node.is(Mark::Peek)) {
            return self.around.iter().copied().collect();
        }
        let peeks = nodes().filter(|(_, node)| node.is(Mark::Peek));
        let seen = peeks.flat_map(|(index, _)| self.outwards(self.around[index]));
        seen.chain(self.tree.has(Mark::KeepsGlobals).then_some(TOP)).collect()
    }
}

/// `entry` is the function that a judge calls. If it is not known, every name that could be
/// that function is fixed.
pub fn variables<'a>(tree: &Tree<'a>, entry: Option<&[u8]>) -> Vec<Variable<'a>> {
    let scopes = Scopes::new(tree);
    let (uses, exposed) = (scopes.uses(), scopes.exposed());
    let bound: HashSet<_> =
        uses.iter().filter_map(|name| Some((name.binds?, tree.text(name.node)))).collect();
    let public = bound.iter().filter(|(scope, _)| tree.nodes[*scope].is(Mark::Public));
    let marked = (0..tree.nodes.len()).filter(|&node| tree.nodes[node].is(Mark::Keep));
    let kept: HashSet<_> =
        marked.map(|node| tree.text(node)).chain(public.map(|(_, name)| *name)).collect();
    let keeps_parameters = tree.has(Mark::KeepsParameters) || tree.has(Mark::Peek);

    let (mut variables, mut numbers) = (Vec::new(), HashMap::new());
    let (mut members, mut seen_from) = (HashMap::<_, Vec<_>>::new(), BTreeSet::new());
    let mut is_read = Vec::new();
    for used in &uses {
        let (name, node) = (tree.text(used.node), &tree.nodes[used.node]);
        let home = scopes.outwards(used.scope).find(|&scope| bound.contains(&(scope, name)));
        let is_free = home.is_none();
        let home = home.unwrap_or(TOP);
        let number = *numbers.entry((home, name)).or_insert_with(|| {
            let is_fixed = is_free || kept.contains(name) || exposed.contains(&home);
            members.entry(home).or_default().push(variables.len());
            is_read.push(home != TOP || entry.is_some());
            variables.push(Variable { name, uses: Vec::new(), is_fixed, rivals: BTreeSet::new() });
            variables.len() - 1
        });
        let is_entry = entry.map_or(node.is(Mark::Export), |entry| entry == name);
        variables[number].uses.push(used.node);
        variables[number].is_fixed |= used.is_parameter && keeps_parameters
            || home == TOP && (is_entry || node.is(Mark::Builtin));
        is_read[number] |= used.binds.is_none();
        let passed = scopes.outwards(used.scope).take_while(|&scope| scope != home);
        seen_from.extend(passed.chain([home]).map(|scope| (number, scope)));
    }
    // A top-level name that the source never reads is there for someone else.
    variables.iter_mut().zip(is_read).for_each(|(variable, is_read)| variable.is_fixed |= !is_read);

    // Each kept name is also a variable with no uses, and the rival of all the others.
    let real = variables.len();
    for name in BTreeSet::from_iter(kept) {
        variables.push(Variable {
            name,
            uses: Vec::new(),
            is_fixed: true,
            rivals: BTreeSet::new(),
        });
    }
    let hidden = seen_from.into_iter().flat_map(|(variable, scope)| {
        members.get(&scope).into_iter().flatten().map(move |&other| (variable, other))
    });
    let (count, all) = (variables.len(), 0..real);
    let reserved = all.flat_map(|variable| (real..count).map(move |name| (variable, name)));
    for (one, other) in hidden.chain(reserved).filter(|(one, other)| one != other) {
        for (one, other) in [(one, other), (other, one)] {
            if !variables[one].is_fixed {
                variables[one].rivals.insert(other);
            }
        }
    }
    variables
}

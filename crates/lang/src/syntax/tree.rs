//! A syntax tree as a list of nodes, each before its children.

use std::ops::Range;

/// What a language's `syntax.scm` can say of a node, as a capture such as `@keeps-globals`.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Mark {
    /// A variable, unless it is also a `Label`, as an attribute or a keyword argument is.
    Name,
    Label,
    Scope,
    /// The first of these in a scope is evaluated outside it, and so is every `Outer`.
    Iterable,
    Outer,
    /// The names in it are bound, as far down as `Pattern` nodes lead.
    Target,
    Parameter,
    Pattern,
    /// A name bound in the nearest scope that is no `Comprehension`.
    Leak,
    Comprehension,
    /// A scope whose variables can be reached by name from outside.
    Public,
    /// No variable may lose this name, or gain it.
    Keep,
    /// At the top level, this name has a value before it is bound.
    Builtin,
    /// At the top level, this name may be the one that a judge calls.
    Export,
    /// It sees the variables of the scopes around it by name.
    Peek,
    /// It may see any variable by name, unless it is also a `Peek`.
    Reflect,
    KeepsGlobals,
    KeepsParameters,
    /// The source must stay exactly as it is.
    Verbatim,
    /// One token, whatever is inside it. A pattern never ignores it as punctuation.
    Atom,
    /// A string that means the same in either kind of quotes.
    Requotable,
    /// It can be left out, with its children.
    Blank,
    /// A statement that can share its line with others.
    Statement,
    /// It starts a line of its own.
    Line,
    /// It holds statements. In a language that indents, its lines are indented.
    Block,
    /// One statement in a block's place, as after `if(a)`.
    Body,
    /// Its round brackets belong to its parent, as those of `if(a)` do.
    Bracketed,
    /// Its parent can do without it. Neighbours with this mark go together.
    Optional,
    /// A space before it changes its meaning, as in Ruby's `p -1`.
    Spaced,
    /// A statement that imports the `Module`s in it.
    Import,
    Module,
    /// A statement that an `Import` can be moved above.
    Inert,
}

pub struct Node<'a> {
    /// The grammar's name for it. A keyword or an operator is not named: its kind is its text.
    pub kind: &'a str,
    pub is_named: bool,
    pub span: Range<usize>,
    /// The root is its own parent.
    pub parent: usize,
    /// The index after its last descendant.
    pub after: usize,
    pub(super) marks: u64,
}

impl Node<'_> {
    pub fn is(&self, mark: Mark) -> bool {
        self.marks >> mark as u64 & 1 == 1
    }
}

pub struct Tree<'a> {
    pub source: &'a [u8],
    pub nodes: Vec<Node<'a>>,
    pub has_error: bool,
}

impl<'a> Tree<'a> {
    pub fn text(&self, node: usize) -> &'a [u8] {
        &self.source[self.nodes[node].span.clone()]
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.nodes.iter().any(|node| node.is(mark))
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self.nodes[node].after).then_some(child);
        std::iter::successors(inside(node + 1), move |&child| inside(self.nodes[child].after))
    }
}

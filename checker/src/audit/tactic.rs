//! Ways to read a system. Each is sound, and each keeps relations that another loses.

#[derive(Clone, Copy)]
pub struct Tactic {
    /// Give each factor of a plain product a wire. That keeps small tables apart when one feeds another with
    /// no wire between them, as in an adder's chain of carries.
    pub names_factors: bool,
    /// Remember a two-input XOR as a function of its inputs, not as a bit in its own right.
    pub follows_xors: bool,
    /// The most bits that a piece may rest on.
    pub max_leaves: usize,
    /// Where the proof stops, try the rules for divisors and ranges, which no cipher needs.
    pub goes_deep: bool,
}

const PLAIN: Tactic = Tactic {
    names_factors: false,
    follows_xors: false,
    max_leaves: 9,
    goes_deep: false,
};

/// In the order in which they are tried. The first proves every cipher. The best is then tried again, going deep.
pub const TACTICS: [Tactic; 4] = [
    PLAIN,
    Tactic {
        follows_xors: true,
        ..PLAIN
    },
    Tactic {
        names_factors: true,
        ..PLAIN
    },
    Tactic {
        max_leaves: 14,
        ..PLAIN
    },
];

//! The choices that shape a circuit and leave its meaning alone.
//!
//! A verifier lowers a statement for itself, so these are part of the file formats. Each circuit
//! version has its own, and a released one never changes. To improve a lowering, add a field that
//! keeps the old way for the old versions.
//!
//! A constant that stands in a lowering or an importer, such as the widest table, is a rule of every
//! version so far. Move it here before changing it. The fixtures fail otherwise.
//!
//! A new version is a `Tuning` here, a row in `provers/src/statements/version.rs`, which also has
//! the windows' sizes, and a folder of fixtures.

/// What one circuit version tells the planner, the lowerings and the importer. A netlist carries
/// it to them.
#[derive(Debug)]
pub struct Tuning {
    /// An XOR of up to this many terms gets a wire as soon as two gates read it.
    pub short_xor: usize,
    /// An XOR of more than this many terms is worth rewriting over other wires.
    pub dense_xor: usize,
    /// Longer XORs are not searched for common terms.
    pub longest_shared_xor: usize,
    /// The passes in which an XOR loses its wire if all its readers have room to do without it.
    pub absorb_passes: usize,
    /// An XOR with more readers keeps its wire.
    pub absorb_readers: usize,
    /// The R1CS chains of the listed ciphers' S-boxes, as JSON. They save the search's seconds.
    pub known_chains: &'static str,
    /// Attempts at one batch of a chain times the table's pairs, which bounds the search's time.
    pub chain_effort: usize,
    /// The Plonkish layout's.
    pub layout: LayoutTuning,
    /// The importer's.
    pub import: ImportTuning,
}

/// The Plonkish shapes that are tried, and what a row of each costs, in hundredths of a commitment
/// to a full column.
#[derive(Debug)]
pub struct LayoutTuning {
    /// The most columns that hold any bit or element.
    pub max_operands: usize,
    /// The most XORs that end in one row.
    pub max_lanes: usize,
    /// The most running sums side by side.
    pub max_tracks: usize,
    /// The opening proof.
    pub opening_cost: usize,
    /// A column that takes part in copies.
    pub copied_cost: usize,
    /// A lookup argument.
    pub lookup_cost: usize,
    /// A running sum.
    pub sum_cost: usize,
    /// Any column.
    pub column_cost: usize,
}

/// How hard the importer looks for tables and long XORs in a circuit of gates.
#[derive(Debug)]
pub struct ImportTuning {
    /// The ANDs from which cuts are sought. Any others stay gates.
    pub max_seeds: usize,
    /// The gates behind a seed that are looked at.
    pub cone_gates: usize,
    /// The different tables in one circuit.
    pub max_tables: usize,
    /// The pairs of input and output in all of them together.
    pub max_pairs: usize,
    /// A table must save one half constraint for this many of its pairs, to be worth its search.
    pub pairs_per_saving: usize,
    /// A longer sum gets a wire whatever the rule.
    pub max_terms: usize,
    /// The terms that a rule may handle before it is given up.
    pub max_work: usize,
    /// For VOLE, the searches that may be made before any table is found.
    pub free_searches: usize,
    /// There a table must save this many bits, and earns one more search each time that it does.
    pub bits_per_search: usize,
    /// There tables can raise the degree, so together they must save more than that could cost.
    pub least_saving: usize,
    /// The searches for S-boxes whose outputs are mixed into later sums. Each AND in an S-box that
    /// is found earns one more.
    pub regroup_searches: usize,
    /// The fewest ANDs in such an S-box.
    pub regroup_ands: usize,
}

impl Tuning {
    /// Circuit version 1's, which is also that of every netlist that names no other.
    pub const V1: Self = Self {
        short_xor: 7,
        dense_xor: 15,
        longest_shared_xor: 9,
        absorb_passes: 0,
        absorb_readers: 0,
        known_chains: include_str!("lowering/r1cs/chain/known.json"),
        chain_effort: 1 << 20,
        layout: LayoutTuning {
            max_operands: 16,
            max_lanes: 6,
            max_tracks: 12,
            opening_cost: 950,
            copied_cost: 133,
            lookup_cost: 160,
            sum_cost: 90,
            column_cost: 12,
        },
        import: ImportTuning {
            max_seeds: 1 << 16,
            cone_gates: 640,
            max_tables: 12,
            max_pairs: 1 << 18,
            pairs_per_saving: 1 << 10,
            max_terms: 4096,
            max_work: 1 << 29,
            free_searches: 16,
            bits_per_search: 8,
            least_saving: 1024,
            regroup_searches: 0,
            regroup_ands: 0,
        },
    };

    /// Circuit version 2's. It absorbs more XORs, and its importer finds more S-boxes.
    pub const V2: Self = Self {
        absorb_passes: 3,
        absorb_readers: 8,
        import: ImportTuning {
            regroup_searches: 128,
            regroup_ands: 16,
            ..Self::V1.import
        },
        ..Self::V1
    };
}

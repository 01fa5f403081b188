//! What an audit found.

use serde::Serialize;

/// Whether the inputs determine the outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// For any values of the inputs, the system allows at most one value of each output.
    Proved,
    /// Two witnesses have the same inputs and different outputs.
    Refuted,
    /// Neither was shown.
    Undecided,
}

/// An input, and what the constraints force on it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// Its wire.
    pub wire: usize,
    /// Whether the verifier sees it.
    pub public: bool,
    /// It is shown to be below 2 to this power. `None` if no bound was shown.
    pub bits: Option<u64>,
}

impl Input {
    /// Whether it is shown to be 0 or 1.
    pub fn is_boolean(&self) -> bool {
        self.bits.is_some_and(|bits| bits <= 1)
    }
}

/// An open wire that is likely to be near the fault.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// Its wire.
    pub wire: usize,
    /// The constraints that name it.
    pub constraints: Vec<usize>,
}

/// The result of an audit. Wires and constraints are numbered from 0, as in the file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// The field's prime, in decimal.
    pub prime: String,
    /// The number of constraints.
    pub constraints: usize,
    /// The number of wires, the constant included.
    pub wires: usize,
    /// The number of outputs, which are wires 1 and up.
    pub outputs: usize,
    /// The inputs that have a wire.
    pub inputs: Vec<Input>,
    /// Private inputs that the compiler removed, by position among the private inputs.
    pub removed_inputs: Vec<usize>,
    /// The outputs that were not shown to be determined.
    pub open_outputs: Vec<usize>,
    /// All such wires. A proved system may have some that no output depends on.
    pub open_wires: Vec<usize>,
    /// Where to look first, unless the verdict is [`Verdict::Proved`].
    pub suspects: Vec<Suspect>,
    /// A wire such that the proof goes through if it is also constrained to be 0 or 1.
    pub missing_bit: Option<usize>,
    /// For [`Verdict::Refuted`], the value of every wire in each witness, in decimal.
    pub witnesses: Option<[Vec<String>; 2]>,
    /// Whether the attempt at a proof was cut short by the limit on work.
    pub work_limit_reached: bool,
}

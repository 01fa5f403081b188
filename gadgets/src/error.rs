/// Why a circuit could not be read, evaluated or lowered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The netlist has constants that belong to another field.
    #[error("this circuit's constants belong to another field")]
    WrongField,
    /// The field cannot hold the sums and packed values that the netlist needs.
    #[error("the field is too small for this circuit")]
    FieldTooSmall,
    /// The inputs do not match the netlist's ports.
    #[error("the inputs do not fit the circuit: {0}")]
    Inputs(&'static str),
    /// A table is malformed or too large.
    #[error("{0}")]
    Table(String),
    /// A pasted table is valid in two bases.
    #[error("the table is valid both as decimal and as hex; say which with --base 10 or --base 16")]
    #[doc(hidden)]
    AmbiguousBase,
    /// A Bristol file is malformed.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Bristol {
        /// Where, counted from 1.
        line: usize,
        /// What is wrong there.
        problem: String,
    },
    /// A Verilog design could not be read as a combinational circuit.
    #[error("{0}")]
    Verilog(String),
    /// The named netlist cannot be written as gates.
    #[error("{0} computes in a prime field, and has no Boolean circuit")]
    NotBoolean(String),
    /// The circuit is past a stated limit.
    #[error("the circuit is too large: {0}")]
    TooLarge(String),
    /// The constraint with this name does not hold.
    #[error("constraint \"{0}\" does not hold")]
    Unsatisfied(String),
    /// The cipher has no gadget.
    #[error("{0} has no gadget")]
    NoGadget(String),
}

/// Why a netlist could not be evaluated or lowered.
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

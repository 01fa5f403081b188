/// What a stage of work is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bytes of a file.
    Bytes,
    /// Steps, such as the windows of an excerpt. A stage of one step cannot be measured.
    Steps,
}

/// Hears how long work is going.
pub trait Progress: Sync {
    /// A stage starts, and the one before it is over.
    fn begin(&self, _stage: &'static str, _total: u64, _unit: Unit) {}

    /// Some more of the stage is done.
    fn advance(&self, _amount: u64) {}
}

/// Ignores progress.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {}

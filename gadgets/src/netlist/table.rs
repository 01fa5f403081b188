use crate::Error;

/// Soundness is shown by trying every pair of input and output, which bounds their joint width.
const MAX_PAIR_BITS: usize = 20;

/// A function from a few bits to a few bits, such as an S-box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    entries: Vec<u16>,
    output_bits: usize,
}

impl Table {
    /// The table with these entries, whose number must be a power of two.
    pub fn new<T: Into<u16>>(
        entries: impl IntoIterator<Item = T>,
        output_bits: usize,
    ) -> Result<Self, Error> {
        let entries: Vec<u16> = entries.into_iter().map(Into::into).collect();
        let count = entries.len();
        let problem = if count < 2 || !count.is_power_of_two() {
            format!("a table needs 2, 4, 8, ... entries, and this has {count}")
        } else if !(1..=16).contains(&output_bits)
            || count.ilog2() as usize + output_bits > MAX_PAIR_BITS
        {
            format!("a table has 1 to 16 output bits, and at most {MAX_PAIR_BITS} bits in and out")
        } else if let Some(entry) = entries.iter().find(|&&e| u32::from(e) >> output_bits != 0) {
            format!("the entry {entry} does not fit in {output_bits} bits")
        } else {
            return Ok(Self {
                entries,
                output_bits,
            });
        };
        Err(Error::Table(problem))
    }

    /// The width of an input.
    pub fn input_bits(&self) -> usize {
        self.entries.len().ilog2() as usize
    }

    /// The width of an entry.
    pub fn output_bits(&self) -> usize {
        self.output_bits
    }

    /// The entries, for inputs from 0 upwards.
    pub fn entries(&self) -> &[u16] {
        &self.entries
    }
}

use std::hash::{Hash, Hasher};

use crate::Error;
use crate::boolean::Circuit;
use crate::boolean::decompose::{MAX_INPUT_BITS, decompose};

/// Soundness is shown by trying every pair of input and output, which bounds their joint width.
const MAX_PAIR_BITS: usize = 20;

/// A function from a few bits to a few bits, such as an S-box.
#[derive(Clone, Debug)]
pub struct Table {
    entries: Vec<u16>,
    output_bits: usize,
    /// Makes its gates, which no proof system needs.
    own_circuit: Option<fn(&Self) -> Circuit>,
}

impl Table {
    /// The table with these entries, whose number must be a power of two. It may have up to 16
    /// output bits, and up to 20 bits in and out together.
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
                own_circuit: None,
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

    /// Gives the table a circuit of its own, with one input and one output. `build` runs only when
    /// gates are asked for.
    #[doc(hidden)]
    pub fn with_circuit(mut self, build: fn(&Self) -> Circuit) -> Self {
        self.own_circuit = Some(build);
        self
    }

    /// A circuit with few ANDs, checked on every input: the table's own, or else one from
    /// Goudarzi and Rivain's decomposition. That takes up to 10 input bits, and seconds from 7 up.
    pub fn circuit(&self) -> Result<Circuit, Error> {
        let circuit = match self.own_circuit {
            Some(build) => build(self),
            None if self.input_bits() <= MAX_INPUT_BITS => decompose(self),
            None => {
                let problem =
                    format!("a table of over {MAX_INPUT_BITS} bits needs its own circuit");
                return Err(Error::Table(problem));
            }
        };
        if circuit.input_widths() != [self.input_bits()]
            || circuit.output_widths() != [self.output_bits]
        {
            return Err(Error::Table(
                "the circuit's ports are not the table's".into(),
            ));
        }
        for (x, &entry) in (0u64..).zip(&self.entries) {
            if circuit.evaluate(&[x.into()])? != [u64::from(entry).into()] {
                return Err(Error::Table(format!(
                    "the circuit differs from its table at {x}"
                )));
            }
        }
        Ok(circuit)
    }
}

/// Tables are equal when they are the same function, whatever their circuits.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.entries, self.output_bits) == (&other.entries, other.output_bits)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.entries, self.output_bits).hash(state);
    }
}

//! Proves one S-box equal to the netlist's table.

use keyproof_gadgets::hdl::{Aig, Design, Frame, Library};
use keyproof_gadgets::netlist::Table;

use super::drive::constants;
use super::{Claim, Outcome};
use crate::equivalence::rtl::{bits_of, value_of};
use crate::equivalence::{Error, Obligation, Status};

const PART: &str = "S-box";

impl Claim<'_> {
    /// One obligation for each set of parameters that the core gives the module.
    pub(super) fn sboxes(&self, library: &Library, module: &str) -> Result<Vec<Obligation>, Error> {
        let none = || Error::Usage(format!("{} has no S-box", self.cipher));
        let table = self.netlist.lookups().next().ok_or_else(none)?;
        let own = if self.core.is_vhdl() {
            module.to_ascii_lowercase()
        } else {
            module.to_owned()
        };
        let copies = library
            .copies_of(&own)
            .map(|sbox| try_every_entry(table, sbox));
        match copies.collect::<Result<Vec<_>, _>>()? {
            copies if copies.is_empty() => Err(Error::Core(format!(
                "the core uses no module named {module}"
            ))),
            copies => Ok(copies),
        }
    }
}

fn try_every_entry(table: &Table, sbox: &Design) -> Result<Obligation, Error> {
    let (inputs, outputs) = (table.input_bits(), table.output_bits());
    let port = |is_input, width| {
        sbox.ports
            .iter()
            .find(|port| (port.is_input, port.nets.len()) == (is_input, width))
    };
    let (Some(input), Some(output), 2) =
        (port(true, inputs), port(false, outputs), sbox.ports.len())
    else {
        return Err(Error::Core(format!(
            "the S-box module must have one input of {inputs} bits and one output of {outputs}"
        )));
    };
    let mut frame = Frame::new(sbox);
    for (x, &entry) in (0..).zip(table.entries()) {
        frame.clear();
        frame.bind_word(&input.nets, &constants(&bits_of(&x.into(), inputs)));
        let signals = frame.get(&mut Aig::default(), &output.nets)?.into_iter();
        let levels = signals.map(|bit| {
            bit.constant()
                .ok_or_else(|| Error::unknown_bits(sbox.cause(bit.cause)))
        });
        let (actual, expected) = (
            value_of(&levels.collect::<Result<Vec<_>, _>>()?),
            u64::from(entry),
        );
        if actual != expected.into() {
            return Ok(Obligation {
                part: PART.into(),
                status: Status::Differs,
                detail: Some(format!(
                    "entry {x:#x} is {actual:?}, and should be {expected:#x}"
                )),
            });
        }
    }
    Ok(Outcome::Proved.obligation(PART))
}

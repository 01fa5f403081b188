//! Proves one S-box equal to the netlist's table.

use std::time::Duration;

use super::Outcome;
use super::aig::Aig;
use super::design::Design;
use super::frame::Frame;
use super::yosys::{self, Verdict};
use crate::equivalence::{Error, Obligation, Status};

const PART: &str = "S-box";

pub fn prove(table: &Design, sbox: &Design, timeout: Duration) -> Result<Obligation, Error> {
    let widths = |design: &Design| design.only_ports().map(|(x, y)| (x.len(), y.len()));
    let (inputs, outputs) = widths(table).unwrap_or_default();
    let mut aig = Aig::default();
    let x = aig.variables(inputs);
    let mut apply = |design: &Design| match design.only_ports() {
        Some((input, output)) if widths(design) == widths(table) => {
            let mut frame = Frame::new(design);
            frame.bind(input, &x);
            frame.get(&mut aig, output)
        }
        _ => Err(Error::Core(format!(
            "the S-box module must have one input of {inputs} bits and one output of {outputs}"
        ))),
    };
    let (expected, actual) = (apply(table)?, apply(sbox)?);
    let miter = aig.differ(&expected, &actual);
    Ok(match yosys::decide(&aig, miter, timeout)? {
        Verdict::Never => Outcome::Proved.obligation(PART),
        Verdict::OutOfTime => Outcome::out_of_time(timeout).obligation(PART),
        Verdict::Sometimes(values) => {
            let [x, expected, actual] = [x, expected, actual].map(|word| values.number(&word));
            Obligation {
                part: PART.into(),
                status: Status::Differs,
                detail: Some(format!(
                    "entry {x:?} is {actual:?}, and should be {expected:?}"
                )),
            }
        }
    })
}

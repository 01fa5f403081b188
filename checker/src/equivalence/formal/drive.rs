//! Drives a design's ports as the testbench does, unrolling it if it has a clock.

use super::aig::{Aig, Literal};
use super::design::{Design, Gate, Net};
use super::frame::{Frame, constants};
use crate::equivalence::{Core, Error};

/// Past these, unrolling a clocked core stops.
const MAX_NODES: usize = 1 << 24;
const MAX_NET_VISITS: usize = 1 << 30;

/// A combinational core with these inputs.
pub fn settle<'a>(
    side: (&Core, &'a Design),
    key: &[Literal],
    input: &[Literal],
) -> Result<Frame<'a>, Error> {
    with_controls(side, [key, input], false, false)
}

fn with_controls<'a>(
    (core, design): (&Core, &'a Design),
    [key, input]: [&[Literal]; 2],
    reset: bool,
    start: bool,
) -> Result<Frame<'a>, Error> {
    let ports = &core.ports;
    let mut frame = Frame::new(design);
    frame.set(&ports.key, key)?;
    frame.set(core.input_and_output().0, input)?;
    let controls = [
        (&ports.reset, reset),
        (&ports.reset_n, !reset),
        (&ports.start, start),
    ];
    let controls = controls
        .into_iter()
        .filter_map(|(port, level)| Some((port.as_ref()?, level)));
    let ties = core.ties.iter().map(|tie| (&tie.name, tie.value == "1"));
    for (port, level) in controls.chain(ties) {
        let width = design.port(port)?.len();
        frame.set(port, &constants(&u64::from(level).into(), width))?;
    }
    Ok(frame)
}

/// Drives a core as the testbench does, and returns the instant at which its output is read.
/// Registers start with any values. `None` means that the core is too large to unroll.
pub fn run<'a>(
    (core, design): (&Core, &'a Design),
    aig: &mut Aig,
    key: &[Literal],
    input: &[Literal],
) -> Result<Option<Frame<'a>>, Error> {
    let with_inputs = |reset, start| with_controls((core, design), [key, input], reset, start);
    let Some(clock) = &core.clock else {
        return with_inputs(false, false).map(Some);
    };

    let (registers, nexts) = registers_on(design, &clock.port)?;
    let resets = if core.ports.has_reset() { 2 } else { 0 };
    let edges = resets + clock.latency as usize;
    if edges.saturating_mul(design.gates.len()) > MAX_NET_VISITS {
        return Ok(None);
    }
    let mut held = aig.variables(registers.len());
    for edge in 0..edges {
        let mut frame = with_inputs(edge < resets, edge == resets)?;
        frame.bind(&registers, &held);
        held = frame.get(aig, &nexts)?;
        if aig.size() > MAX_NODES {
            return Ok(None);
        }
    }
    let mut frame = with_inputs(false, false)?;
    frame.bind(&registers, &held);
    Ok(Some(frame))
}

/// The outputs and the inputs of all registers, each of which must be on the clock.
fn registers_on(design: &Design, port: &str) -> Result<(Vec<Net>, Vec<Net>), Error> {
    let clock_port = design.port(port)?;
    let register = |(net, gate): (Net, &Gate)| match *gate {
        Gate::Register { clock, next } if clock_port == [design.source(clock)] => {
            Some(Ok((net, next)))
        }
        Gate::Register { .. } => Some(Err(Error::Core(format!(
            "a proof needs every register to be clocked by {port} itself"
        )))),
        _ => None,
    };
    (0..).zip(&design.gates).filter_map(register).collect()
}

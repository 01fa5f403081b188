//! Drives a core's ports as the testbench does, unrolling it if it has a clock.

use keyproof_gadgets::hdl::{Aig, Design, Literal, Net, Signal};

use super::Claim;
use super::machine::{Inputs, Machine};
use crate::equivalence::Error;
use crate::equivalence::rtl::{Role, bits_of, lateness};

/// Past these, unrolling a clocked core stops.
const MAX_NODES: usize = 1 << 24;
const MAX_NET_VISITS: usize = 1 << 30;

/// What a core gives for one block, in the cipher's order of bits.
#[derive(Default)]
pub struct Run {
    pub output: Vec<Signal>,
    pub states: Vec<Vec<Signal>>,
    /// Whether a port that was waited for stayed low, and how to say so.
    pub late: Vec<(Signal, String)>,
    /// The wires that are marked as carrying the state from round to round.
    pub boundaries: Vec<Literal>,
}

impl Run {
    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        let late = self.late.iter().map(|(signal, _)| signal);
        late.chain(&self.output)
            .chain(self.states.iter().flatten())
            .copied()
    }

    /// True where the core is late or shows an X.
    pub fn failure(&self, aig: &mut Aig) -> Literal {
        let late = self.late.iter().map(|(signal, _)| signal.value);
        aig.any(self.signals().map(|signal| signal.unknown).chain(late))
    }
}

pub fn values(word: &[Signal]) -> Vec<Literal> {
    word.iter().map(|signal| signal.value).collect()
}

/// Why a run ended before the core's output could be read.
pub enum Stop {
    /// It is undecided.
    Limit(&'static str),
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// The one control port that is active, if any.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Reset,
    Load,
    Start,
    Idle,
}

/// A claim's core, as gates.
#[derive(Clone, Copy)]
pub struct Pins<'a> {
    pub claim: &'a Claim<'a>,
    pub design: &'a Design,
}

impl<'a> Pins<'a> {
    fn port(self, name: &str, is_input: bool) -> Result<&'a [Net], Error> {
        let own = if self.claim.core.is_vhdl() {
            name.to_ascii_lowercase()
        } else {
            name.to_owned()
        };
        let port = self.design.port(&own).ok_or_else(|| Error::no_port(name))?;
        match port.is_input == is_input {
            true => Ok(&port.nets),
            false => Err(Error::Core(format!(
                "the port {name} is not an {}",
                if is_input { "input" } else { "output" }
            ))),
        }
    }

    fn port_of_width(self, name: &str, is_input: bool, width: usize) -> Result<&'a [Net], Error> {
        match self.port(name, is_input)? {
            nets if nets.len() == width => Ok(nets),
            nets => Err(Error::wrong_width(name, nets.len(), width)),
        }
    }

    fn held(self, key: &[Literal], input: &[Literal]) -> Result<Inputs<'a>, Error> {
        let core = self.claim.core;
        let key_port = self.port(&core.ports.key, true)?;
        let input_port = self.port_of_width(core.input_and_output().0, true, input.len())?;
        let mut held = vec![
            (
                key_port,
                core.key_port(key, Literal::FALSE, key_port.len())?,
            ),
            (
                input_port,
                core.reordered(core.input_and_output_roles().0, input),
            ),
        ];
        for tie in &core.ties {
            let nets = self.port(&tie.name, true)?;
            held.push((
                nets,
                constants(&bits_of(&tie.number_of_width(nets.len())?, nets.len())),
            ));
        }
        Ok(held)
    }

    fn controls(self, phase: Phase) -> Result<Inputs<'a>, Error> {
        let ports = &self.claim.core.ports;
        let levels = [
            (&ports.reset, phase == Phase::Reset),
            (&ports.reset_n, phase != Phase::Reset),
            (&ports.load, phase == Phase::Load),
            (&ports.start, phase == Phase::Start),
        ];
        let named = levels
            .into_iter()
            .filter_map(|(port, level)| Some((port.as_ref()?, level)));
        let control = |(port, level): (&String, bool)| {
            let nets = self.port(port, true)?;
            Ok((
                nets,
                constants(&bits_of(&u64::from(level).into(), nets.len())),
            ))
        };
        named.map(control).collect()
    }

    pub fn run(self, aig: &mut Aig, key: &[Literal], input: &[Literal]) -> Result<Run, Stop> {
        let core = self.claim.core;
        let clock = core.clock.as_ref().map(|clock| {
            Ok::<_, Error>((&*clock.port, self.port_of_width(&clock.port, true, 1)?[0]))
        });
        let machine = Machine::new(self.design, aig, self.held(key, input)?, clock.transpose()?)?;
        let mut driver = Driver {
            pins: self,
            aig,
            machine,
            edges: 0,
            run: Run::default(),
        };
        if let Some(clock) = &core.clock {
            driver.prepare(clock.latency)?;
            driver.process_block(clock.latency)?;
        } else {
            (driver.run.output, driver.run.states) = driver.results()?;
            let boundaries = driver.machine.frame.evaluated_round_boundaries();
            driver.run.boundaries = boundaries.map(|signal| signal.value).collect();
        }
        Ok(driver.run)
    }
}

pub fn constants(bits: &[bool]) -> Vec<Literal> {
    bits.iter().map(|&bit| bit.into()).collect()
}

struct Driver<'a, 'b> {
    pins: Pins<'a>,
    aig: &'b mut Aig,
    machine: Machine<'a>,
    edges: usize,
    run: Run,
}

impl Driver<'_, '_> {
    /// One clock edge, with a phase's port active until just after it.
    fn tick(&mut self, phase: Phase, then: Phase) -> Result<(), Stop> {
        self.edges += 1;
        if self.edges.saturating_mul(self.pins.design.gates.len()) > MAX_NET_VISITS
            || self.aig.size() > MAX_NODES
        {
            return Err(Stop::Limit("the core takes too many cycles to unroll"));
        }
        self.machine
            .set_controls(self.aig, self.pins.controls(phase)?)?;
        self.machine.tick(self.aig)?;
        Ok(self
            .machine
            .set_controls(self.aig, self.pins.controls(then)?)?)
    }

    fn read(&mut self, port: &str, width: usize) -> Result<Vec<Signal>, Error> {
        let nets = self.pins.port_of_width(port, false, width)?;
        Ok(self.machine.frame.get(self.aig, nets)?)
    }

    /// The level of a port on which the schedule depends. An X there ends the proof.
    fn level(&mut self, port: &str) -> Result<bool, Stop> {
        let signal = self.read(port, 1)?[0];
        match signal.constant() {
            None if signal.unknown == Literal::TRUE => {
                Err(Error::unknown_bits(self.pins.design.cause(signal.cause)).into())
            }
            level => level.ok_or(Stop::Limit(
                "when ready or strobe is high depends on the key or the block",
            )),
        }
    }

    /// The reset, and the loading of the key.
    fn prepare(&mut self, latency: u32) -> Result<(), Stop> {
        let ports = &self.pins.claim.core.ports;
        if ports.has_reset() {
            self.tick(Phase::Reset, Phase::Reset)?;
            self.tick(Phase::Reset, Phase::Idle)?;
        }
        if ports.load.is_some() {
            self.tick(Phase::Load, Phase::Idle)?;
        }
        self.machine
            .set_controls(self.aig, self.pins.controls(Phase::Idle)?)?;
        if let Some(ready) = &ports.ready {
            for _ in 0..latency {
                if self.level(ready)? {
                    break;
                }
                self.tick(Phase::Idle, Phase::Idle)?;
            }
            let is_late = !self.level(ready)?;
            self.run
                .late
                .push((Signal::known(is_late.into()), lateness(ready, latency)));
        }
        Ok(())
    }

    /// The results are those of the first edge that leaves `done` high, which may depend on the data.
    fn process_block(&mut self, latency: u32) -> Result<(), Stop> {
        let (core, width) = (self.pins.claim.core, self.pins.claim.block_bits());
        let (mut strobed, mut readings) = (Vec::new(), Vec::new());
        let mut is_waiting = Signal::known(Literal::TRUE);
        for edge in 1..=latency {
            self.tick(
                if edge == 1 { Phase::Start } else { Phase::Idle },
                Phase::Idle,
            )?;
            if let Some((strobe, state)) = core.ports.strobe.as_ref().zip(core.ports.state.as_ref())
                && self.level(strobe)?
            {
                if !readings.is_empty() {
                    return Err(Stop::Limit(
                        "whether a strobe comes before done depends on the key or the block",
                    ));
                }
                strobed.push(core.reordered(Role::States, &self.read(state, width)?));
            }
            let is_done = match &core.ports.done {
                Some(done) => self.read(done, 1)?[0],
                None => Signal::known((edge == latency).into()),
            };
            if is_done.constant() != Some(false) || edge == latency {
                readings.push((is_done, self.results()?));
            }
            let [high, low] = [Literal::TRUE, Literal::FALSE].map(Signal::known);
            let goes_on = Signal::select(self.aig, is_done, low, high);
            is_waiting = Signal::select(self.aig, is_waiting, goes_on, low);
            if is_waiting.constant() == Some(false) || is_waiting.unknown == Literal::TRUE {
                break;
            }
        }
        self.run.late.extend(
            core.ports
                .done
                .iter()
                .map(|done| (is_waiting, lateness(done, latency))),
        );
        (self.run.output, self.run.states) =
            readings.pop().map(|(_, last)| last).unwrap_or_default();
        for (is_done, (output, states)) in readings.into_iter().rev() {
            let later = self
                .run
                .output
                .iter_mut()
                .chain(self.run.states.iter_mut().flatten());
            for (later, now) in later.zip(output.into_iter().chain(states.concat())) {
                *later = Signal::select(self.aig, is_done, now, *later);
            }
        }
        if core.ports.strobe.is_some() {
            let never = Signal::known(strobed.is_empty().into());
            self.run
                .late
                .push((never, "the strobe was never high".into()));
            self.run.states = strobed;
        }
        Ok(())
    }

    /// The output, and what the `states` port holds.
    fn results(&mut self) -> Result<(Vec<Signal>, Vec<Vec<Signal>>), Error> {
        let (claim, core) = (self.pins.claim, self.pins.claim.core);
        let output = self.read(core.input_and_output().1, claim.block_bits())?;
        let mut states = Vec::new();
        if let Some(port) = &core.ports.states {
            let all = self.read(port, claim.block_bits() * claim.rounds())?;
            states.extend(
                all.chunks(claim.block_bits())
                    .map(|state| core.reordered(Role::States, state)),
            );
        }
        Ok((
            core.reordered(core.input_and_output_roles().1, &output),
            states,
        ))
    }
}

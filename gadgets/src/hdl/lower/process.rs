//! `always` and `initial` blocks.

use std::collections::{HashMap, HashSet};

use super::memory::memory_of;
use super::switch::Values;
use super::{Builder, UNDRIVEN, shown};
use crate::hdl::design::{Block, Gate, Net, Register, ZERO};
use crate::hdl::rtlil::{Bit, Case, Process};
use crate::hdl::text::{COUNTERS, DEFERRED, INITIAL, LIST, OUTSIDE, STARRED, VARYING};
use crate::hdl::{Error, Place};

/// A block with a sensitivity list, and the bits that it reads and does not list.
pub struct Unlisted(Place, Vec<Bit>);

/// What a block reads: the cells of its expressions, and the named bits behind them.
#[derive(Default)]
struct Reads {
    cells: Vec<usize>,
    bits: Vec<Bit>,
    /// Those that it may leave as they were.
    held: Vec<Bit>,
}

fn is_initial(process: &Process<'_>) -> bool {
    process.attributes.get(INITIAL).is_some()
        || process.rules.iter().any(|rule| rule.kind == "init")
}

/// Whether one of the lists that the parser left on a process has this wire. Yosys adds a scope
/// before its name, and an index after it.
fn lists(process: &Process<'_>, list: &str, wire: &str) -> bool {
    let whole = wire.trim_start_matches('\\');
    let own = whole
        .rsplit('.')
        .next()
        .and_then(|last| last.split('[').next());
    let mut names = process
        .attributes
        .get(list)
        .unwrap_or_default()
        .split_whitespace();
    names.any(|name| name == whole || Some(name) == own)
}

impl<'a> Builder<'a> {
    /// What the `initial` blocks assign. That counts only for a variable that nothing else drives,
    /// since a register of a chip does not start with it.
    pub(super) fn first_values(&mut self) -> Result<Values, Error> {
        let mut first = Values::new();
        for process in self
            .module
            .processes
            .iter()
            .filter(|process| is_initial(process))
        {
            self.locate(&process.attributes);
            let values = self.body(process)?;
            for [targets, sources] in process.rules.iter().flat_map(|rule| &rule.updates) {
                for (&target, net) in targets.iter().zip(self.read(sources)) {
                    let chain = std::iter::successors(Some(net), |net| values.get(net).copied());
                    let mut value = chain.take(values.len() + 1).last().unwrap_or(net);
                    let Some(net) = self.net(target) else {
                        continue;
                    };
                    if first.contains_key(&net) {
                        value = self.unknown(self.two_drivers(target));
                    }
                    first.insert(net, value);
                }
            }
        }
        Ok(first)
    }

    /// Lowers the `always` blocks, and notes which cells were a part of one.
    pub(super) fn processes(
        &mut self,
        first_values: &Values,
        is_lowered: &mut [bool],
    ) -> Result<Vec<Unlisted>, Error> {
        let (mut unlisted, mut is_traced) = (Vec::new(), vec![false; is_lowered.len()]);
        for process in self
            .module
            .processes
            .iter()
            .filter(|process| !is_initial(process))
        {
            self.locate(&process.attributes);
            match process.rules.iter().all(|rule| rule.kind.ends_with("edge")) {
                true => self.clocked(process, &mut is_traced)?,
                false => unlisted.extend(self.combinational(process, is_lowered)?),
            }
            // What is neither `always` nor `initial` may be the value in a declaration.
            if process.attributes.get(DEFERRED).is_none() {
                let updates = process.rules.iter().flat_map(|rule| &rule.updates);
                for &target in updates.flat_map(|[targets, _]| targets) {
                    if let Some(net) = self
                        .net(target)
                        .filter(|net| first_values.contains_key(net))
                    {
                        let unknown = self.unknown(self.two_drivers(target));
                        self.design.gates[net as usize] = Gate::Copy(unknown);
                    }
                }
            }
        }
        Ok(unlisted)
    }

    fn body(&mut self, process: &Process<'_>) -> Result<Values, Error> {
        let place = self.place.clone();
        let values = self.case(&process.body, &[])?;
        for (&target, &value) in &values {
            self.design.gates[target as usize] = Gate::Copy(value);
        }
        self.place = place;
        Ok(values)
    }

    /// Drives a variable. Blocks may share the counter of their loops, which nothing else may read.
    fn assign(
        &mut self,
        process: &Process<'_>,
        target: Bit,
        gate: Gate,
    ) -> Result<Option<Net>, Error> {
        if let Some(net) = self
            .net(target)
            .filter(|&net| self.design.gates[net as usize] != UNDRIVEN)
            && lists(process, COUNTERS, self.wire_name(target))
        {
            let unknown = self.unknown(self.two_drivers(target));
            self.design.gates[net as usize] = Gate::Copy(unknown);
            self.design
                .blocks
                .iter_mut()
                .for_each(|block| block.registers.retain(|one| one.output != net));
            return Ok(None);
        }
        self.set(target, gate).map(Some)
    }

    fn clocked(&mut self, process: &Process<'_>, is_traced: &mut [bool]) -> Result<(), Error> {
        self.body(process)?;
        let Some(rule) = process.rules.first() else {
            return Ok(());
        };
        let mut registers = self.write_memories(&rule.writes)?;
        for [targets, sources] in &rule.updates {
            let mut known = None;
            for (&target, next) in targets.iter().zip(self.read(sources)) {
                let name = self.wire_name(target);
                let (cause, is_blocking) = match known {
                    Some((latest, facts)) if latest == name => facts,
                    _ => (
                        self.cause(format_args!(
                            "`{}` is a register, not combinational logic, and nothing has set it",
                            shown(name)
                        )),
                        name.starts_with('\\') && !lists(process, DEFERRED, name),
                    ),
                };
                known = Some((name, (cause, is_blocking)));
                let output = self.assign(process, target, Gate::Open { cause })?;
                registers.extend(output.map(|output| Register {
                    output,
                    next,
                    is_blocking,
                }));
            }
        }
        let mut triggers = Vec::new();
        for rule in &process.rules {
            let nets = self.read(&rule.trigger);
            triggers.extend(nets.first().map(|&net| (net, rule.kind == "posedge")));
        }
        let place = self.place.says("").trim_end_matches([':', ' ']).into();
        let mut reads = Reads::default();
        self.trace(&process.body, &mut reads, is_traced);
        let own: HashSet<_> = rule
            .updates
            .iter()
            .flat_map(|[targets, _]| targets)
            .collect();
        let others = reads.bits.iter().filter(|bit| !own.contains(bit));
        let inputs = others.filter_map(|&bit| self.net(bit)).collect();
        self.design.blocks.push(Block {
            inputs,
            place,
            triggers,
            registers,
        });
        Ok(())
    }

    /// A block does not run again for what it has itself assigned with `=`. So if it reads such a
    /// variable before it sets it, or leaves it unset, it gets a value from an earlier run.
    fn combinational(
        &mut self,
        process: &'a Process<'a>,
        is_lowered: &mut [bool],
    ) -> Result<Option<Unlisted>, Error> {
        let place = self.place.clone();
        let updates = || process.rules.iter().flat_map(|rule| &rule.updates);
        let own: HashSet<Bit> = updates()
            .flat_map(|[targets, _]| targets)
            .copied()
            .collect();
        let mut reads = Reads::default();
        self.trace(&process.body, &mut reads, is_lowered);
        if process
            .rules
            .iter()
            .any(|rule| rule.kind != "always" || !rule.writes.is_empty())
        {
            return Err(place.refuse("only a clocked block may write to this array"));
        }
        let mut latches = HashMap::new();
        let (held, others) = reads
            .held
            .iter()
            .partition::<Vec<Bit>, _>(|bit| own.contains(bit));
        reads.bits.extend(others);
        for &bit in reads
            .bits
            .iter()
            .filter(|bit| own.contains(bit))
            .chain(&held)
        {
            let name = self.wire_name(bit);
            let latch = *latches.entry(name).or_insert_with(|| {
                self.unknown(format_args!(
                    "`{}` keeps its value from an earlier run of this block, so it is a latch and \
                     not combinational; assign it on every path, and before it is read",
                    shown(name)
                ))
            });
            self.latches.insert(bit, latch);
            if !lists(process, DEFERRED, name) {
                self.stale.insert(bit, latch);
            }
        }
        self.body(process)?;
        let cells = reads
            .cells
            .iter()
            .map(|&number| &self.module.cells[number])
            .collect::<Vec<_>>();
        for cell in &cells {
            self.locate_cell(cell);
            self.cell(cell)?;
        }
        (self.stale, self.latches, self.place) = (HashMap::new(), HashMap::new(), place.clone());
        for [targets, sources] in updates() {
            for (&target, net) in targets.iter().zip(self.read(sources)) {
                // A clock that passes through `<=` comes after the registers have changed, so it
                // must not look like a mere copy.
                let gate = match lists(process, DEFERRED, self.wire_name(target)) {
                    true => Gate::Xor(net, ZERO),
                    false => Gate::Copy(net),
                };
                self.assign(process, target, gate)?;
            }
        }

        // A simulator may drop a branch that is never taken, and what it reads.
        let is_woken = reads.bits.iter().any(|bit| !own.contains(bit))
            || cells.iter().any(|cell| !memory_of(cell).is_empty());
        if process.attributes.get(STARRED).is_some() && !own.is_empty() && !is_woken {
            return Err(place.refuse("this block reads no signal, so a simulator never runs it"));
        }
        let Some(list) = process
            .body
            .switches
            .iter()
            .find(|one| one.attributes.get(LIST).is_some())
        else {
            return Ok(None);
        };
        let is_written = |name: &&str| {
            self.memories
                .get(name)
                .is_some_and(|memory| memory.is_written)
        };
        if let Some(name) = cells.iter().map(|cell| memory_of(cell)).find(is_written) {
            return Err(place.refuse(format_args!("the sensitivity list lacks `{name}`; use @*")));
        }
        let listed: HashSet<_> = list.selector.iter().collect();
        let is_stale =
            |bit: &Bit| own.contains(bit) && !lists(process, DEFERRED, self.wire_name(*bit));
        reads
            .bits
            .retain(|bit| !listed.contains(bit) && !is_stale(bit));
        Ok(Some(Unlisted(place, reads.bits)))
    }

    /// Whether this is how Yosys writes that a variable is left as it was: `$0\q[3:0] = \q`.
    fn is_hold(&self, target: Bit, source: Bit) -> bool {
        let copy = self
            .wire_name(target)
            .trim_start_matches(|c: char| c == '$' || c.is_ascii_digit());
        let name = self.wire_name(source);
        name.starts_with('\\')
            && copy
                .strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('['))
    }

    /// The X of a latch, if this assignment makes one.
    pub(super) fn held(&self, target: Bit, source: Bit) -> Option<Net> {
        self.latches
            .get(&source)
            .copied()
            .filter(|_| self.is_hold(target, source))
    }

    /// Whether the parser added this wire, which never changes.
    fn is_marker(&self, bit: Bit) -> bool {
        self.wire_name(bit) == VARYING || self.wire_name(bit).ends_with(OUTSIDE)
    }

    fn trace(&self, case: &Case<'_>, reads: &mut Reads, is_lowered: &mut [bool]) {
        let mut bits: Vec<Bit> = case.labels.concat();
        for (&target, &source) in case
            .assignments
            .iter()
            .flat_map(|[targets, sources]| targets.iter().zip(sources))
        {
            let list = if self.is_hold(target, source) {
                &mut reads.held
            } else {
                &mut bits
            };
            list.push(source);
        }
        for switch in &case.switches {
            bits.extend(&switch.selector);
            switch
                .cases
                .iter()
                .for_each(|inner| self.trace(inner, reads, is_lowered));
        }
        while let Some(bit) = bits.pop() {
            let Bit::Wire(wire, _) = bit else { continue };
            match self.temporaries.get(&wire) {
                Some(&cell) if !std::mem::replace(&mut is_lowered[cell], true) => {
                    reads.cells.push(cell);
                    bits.extend(
                        self.module.cells[cell]
                            .pins
                            .iter()
                            .flat_map(|(_, bits)| bits),
                    );
                }
                None if self.wire_name(bit).starts_with('\\') && !self.is_marker(bit) => {
                    reads.bits.push(bit)
                }
                _ => {}
            }
        }
    }

    /// A list may leave out what never changes.
    pub(super) fn check_list(&self, Unlisted(place, bits): &Unlisted) -> Result<(), Error> {
        let varies = |&&bit: &&Bit| {
            let source = self
                .net(bit)
                .map(|net| self.design.gates[self.design.source(net).0 as usize]);
            !matches!(source, Some(Gate::Constant(_)))
        };
        bits.iter().find(varies).map_or(Ok(()), |&bit| {
            Err(place.refuse(format_args!(
                "the sensitivity list lacks `{}`, so a simulator misses a change of it; use @*",
                shown(self.wire_name(bit))
            )))
        })
    }
}

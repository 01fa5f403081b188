//! Arrays that Yosys keeps as memories. One that is never written is a table of its initial values.

use std::collections::{BTreeMap, HashSet};

use super::Builder;
use super::words::{number, resized};
use crate::hdl::Error;
use crate::hdl::design::{Gate, Net, ONE, Register, ZERO};
use crate::hdl::rtlil::{Bit, Bits, Cell};

#[derive(Clone)]
pub struct Memory {
    /// The address of the first word.
    offset: i64,
    words: Vec<Vec<Net>>,
    pub is_written: bool,
    has_writer: bool,
}

/// The name of the memory that a cell uses.
pub fn memory_of<'a>(cell: &Cell<'a>) -> &'a str {
    cell.parameters
        .get("MEMID")
        .unwrap_or_default()
        .trim_start_matches('\\')
}

impl Builder<'_> {
    pub(super) fn declare_memories(
        &mut self,
        first_values: &BTreeMap<Net, Net>,
    ) -> Result<(), Error> {
        let module = self.module;
        let rules = module.processes.iter().flat_map(|process| &process.rules);
        let written: HashSet<_> = rules
            .flat_map(|rule| &rule.writes)
            .map(|write| write.0)
            .collect();
        for memory in &module.memories {
            self.locate(&memory.attributes);
            let (name, is_written) = (&memory.name[1..], written.contains(memory.name));
            let (size, width) = (memory.option("size").unwrap_or(0) as usize, memory.width());
            self.check_room(size.saturating_mul(width))?;
            let cause = self.cause(format_args!(
                "a word of `{name}` is read before it has a value"
            ));
            let mut bit = || match is_written {
                true => self.design.add(Gate::Open { cause }),
                false => self.shared(Gate::Unknown {
                    cause,
                    chosen: false,
                }),
            };
            let words = (0..size)
                .map(|_| (0..width).map(|_| bit()).collect())
                .collect();
            let offset = memory.option("offset").unwrap_or(0);
            self.memories.insert(
                name,
                Memory {
                    offset,
                    words,
                    is_written,
                    has_writer: false,
                },
            );
        }
        let mut cells: Vec<_> = module
            .cells
            .iter()
            .filter(|cell| cell.kind.starts_with("$meminit"))
            .collect();
        cells.sort_by_key(|cell| cell.parameters.number("PRIORITY"));
        cells
            .into_iter()
            .try_for_each(|cell| self.initialise(cell, first_values))
    }

    fn initialise(
        &mut self,
        cell: &Cell<'_>,
        first_values: &BTreeMap<Net, Net>,
    ) -> Result<(), Error> {
        self.locate(&cell.attributes);
        let [address, data, mask] = ["ADDR", "DATA", "EN"].map(|pin| {
            let nets = self.read(cell.pin(pin)).into_iter();
            nets.map(|net| first_values.get(&net).copied().unwrap_or(net))
                .collect::<Vec<_>>()
        });
        if address.iter().chain(&mask).any(|&net| net > ONE) {
            return Err(self
                .place
                .refuse("an initial value must go to a constant address in its array"));
        }
        let address = address.iter().rev().fold(0i64, |sum, &bit| {
            sum.saturating_mul(2).saturating_add(bit.into())
        });
        let Some(memory) = self
            .memories
            .get_mut(memory_of(cell))
            .filter(|memory| !memory.is_written)
        else {
            return Ok(());
        };
        let width = (cell.parameters.number("WIDTH") as usize).max(1);
        for (index, word) in
            (address.saturating_sub(memory.offset)..i64::MAX).zip(data.chunks(width))
        {
            let target = usize::try_from(index)
                .ok()
                .and_then(|index| memory.words.get_mut(index));
            for (place, old) in target.into_iter().flatten().enumerate() {
                if mask.get(place) != Some(&ZERO) {
                    *old = word[place];
                }
            }
        }
        Ok(())
    }

    fn memory(&self, name: &str) -> Result<Memory, Error> {
        let missing = || {
            self.place
                .refuse(format_args!("there is no array named {name}"))
        };
        self.memories.get(name).cloned().ok_or_else(missing)
    }

    pub(super) fn read_memory(&mut self, cell: &Cell<'_>) -> Result<(), Error> {
        let (name, address) = (memory_of(cell), self.read(cell.pin("ADDR")));
        let Memory { offset, words, .. } = self.memory(name)?;
        let outside = self.unknown(format_args!("an index of `{name}` is out of range"));
        let end = (offset + words.len() as i64).max(1) as usize;
        let (low, high) =
            address.split_at(address.len().min(end.next_power_of_two().ilog2() as usize));
        self.check_room(end.saturating_mul(2 * cell.pin("DATA").len()))?;
        let is_far = self.any(high);
        let bit = |place: usize| {
            let entry =
                |address: i64| Some(words.get(usize::try_from(address - offset).ok()?)?[place]);
            let table = (0..1 << low.len()).map(|address| entry(address).unwrap_or(outside));
            let near = self.look_up(low, table.collect());
            self.select(is_far, outside, near)
        };
        let data: Vec<_> = (0..cell.pin("DATA").len()).map(bit).collect();
        let data = self.guard_word(&address, &data);
        self.drive(cell.pin("DATA"), &data)
    }

    /// The registers of the memories that one block writes to. A later write wins.
    pub(super) fn write_memories(
        &mut self,
        writes: &[(&str, [Bits; 3])],
    ) -> Result<Vec<Register>, Error> {
        let mut registers = Vec::new();
        let names: std::collections::BTreeSet<_> = writes.iter().map(|write| write.0).collect();
        for name in names {
            let memory = self.memory(&name[1..])?;
            if memory.has_writer {
                return Err(self
                    .place
                    .refuse(format_args!("`{}` has two drivers", &name[1..])));
            }
            self.memories
                .get_mut(&name[1..])
                .into_iter()
                .for_each(|one| one.has_writer = true);
            let mut next = memory.words.clone();
            for (_, pins) in writes.iter().filter(|write| write.0 == name) {
                self.write(memory.offset, &mut next, pins.each_ref().map(Vec::as_slice))?;
            }
            let pairs = memory
                .words
                .into_iter()
                .flatten()
                .zip(next.into_iter().flatten());
            registers.extend(pairs.map(|(output, next)| Register {
                output,
                next,
                is_blocking: false,
            }));
        }
        Ok(registers)
    }

    fn write(
        &mut self,
        offset: i64,
        words: &mut [Vec<Net>],
        pins: [&[Bit]; 3],
    ) -> Result<(), Error> {
        let [address, data, mask] = pins.map(|bits| self.read(bits));
        let address = resized(&address, address.len().max(32), false);
        self.check_room(
            words
                .len()
                .saturating_mul(3 * data.len() + 2 * address.len()),
        )?;
        for (own, word) in (offset..).zip(words) {
            let is_addressed = self.equal(&address, &number(own, address.len()));
            for ((old, &new), &is_enabled) in word.iter_mut().zip(&data).zip(&mask) {
                let is_taken = self.and(is_enabled, is_addressed);
                *old = self.select(is_taken, new, *old);
            }
        }
        Ok(())
    }
}

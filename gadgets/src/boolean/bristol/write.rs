use std::io::{self, BufWriter, Write};

use crate::boolean::Circuit;
use crate::netlist::Bit;

/// One line of a file. A [`Bit`] here names a wire of the file, so a negated one is an INV's.
enum Line {
    Binary(&'static str, [Bit; 2], Bit),
    Inverse(Bit),
}

impl Circuit {
    /// Writes Bristol Fashion, least significant bit first. The gates are XOR, AND and INV, with
    /// EQ or EQW only for an output that is a constant, an input or a repeat.
    pub fn write_bristol(&self, out: impl Write) -> io::Result<()> {
        let slot = |bit: Bit| 2 * bit.index() + usize::from(bit.is_negated());
        // Outputs take the last wires, so the gate that makes one writes there directly.
        let mut places = vec![None; 2 * self.wires()];
        let mut copies = Vec::new();
        for (place, bit) in (0u32..).zip(self.output_bits()) {
            let made = bit.index() >= self.first_gate || (bit.is_negated() && bit != Bit::ONE);
            match &mut places[slot(bit)] {
                free @ None if made => *free = Some(place),
                _ => copies.push((bit, place)),
            }
        }
        let lines = self.lines();
        let gates = lines.len() + copies.len();
        let wires = self.first_gate - 1 + gates;
        let first_output = (wires - self.output_bits().count()) as u32;

        let mut out = BufWriter::new(out);
        writeln!(out, "{gates} {wires}")?;
        for widths in [&self.input_widths, &self.output_widths()] {
            write!(out, "{}", widths.len())?;
            widths
                .iter()
                .try_for_each(|width| write!(out, " {width}"))?;
            writeln!(out)?;
        }
        writeln!(out)?;

        let mut numbers = vec![0; 2 * self.wires()];
        let mut inner = 0u32..;
        for (wire, number) in (1..self.first_gate).zip(&mut inner) {
            numbers[2 * wire] = number;
        }
        for line in lines {
            let (Line::Binary(.., result) | Line::Inverse(result)) = line;
            let place = places[slot(result)].map(|place| first_output + place);
            let number = place.or_else(|| inner.next()).unwrap_or_default();
            numbers[slot(result)] = number;
            match line {
                Line::Binary(name, operands, _) => {
                    let [a, b] = operands.map(|bit| numbers[slot(bit)]);
                    writeln!(out, "2 1 {a} {b} {number} {name}")?;
                }
                Line::Inverse(_) => writeln!(out, "1 1 {} {number} INV", numbers[slot(!result)])?,
            }
        }
        for (bit, place) in copies {
            let (source, name) = match bit.index() {
                0 => (bit.is_negated().into(), "EQ"),
                _ => (numbers[slot(bit)], "EQW"),
            };
            writeln!(out, "1 1 {source} {} {name}", first_output + place)?;
        }
        out.flush()
    }

    /// The gates, with an INV before the first use of each negated wire.
    fn lines(&self) -> Vec<Line> {
        let (mut lines, mut inverted) = (Vec::new(), vec![false; self.wires()]);
        let mut invert = |lines: &mut Vec<Line>, bit: Bit| {
            let wanted = bit.is_negated() && bit != Bit::ONE;
            if wanted && !std::mem::replace(&mut inverted[bit.index()], true) {
                lines.push(Line::Inverse(bit));
            }
        };
        for (wire, gate) in self.numbered_gates() {
            gate.operands
                .iter()
                .for_each(|&bit| invert(&mut lines, bit));
            let name = if gate.is_and() { "AND" } else { "XOR" };
            lines.push(Line::Binary(name, gate.operands, Bit::at(wire)));
        }
        self.output_bits().for_each(|bit| invert(&mut lines, bit));
        lines
    }
}

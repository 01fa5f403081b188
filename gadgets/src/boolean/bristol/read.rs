use crate::Error;
use crate::boolean::{Circuit, MAX_GATES, MAX_PORT_BITS};
use crate::netlist::Bit;

const MAX_WIRES: usize = 2 * MAX_GATES;

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Circuit {
    /// Reads Bristol Fashion or the old Bristol format. A value's first wire is taken as its least
    /// significant bit; see [`with_reversed_bits`](Self::with_reversed_bits).
    pub fn from_bristol(text: &str) -> Result<Self, Error> {
        let mut lines = lines(text).peekable();
        let first = lines.next().unwrap_or(Line {
            number: 1,
            text: "",
        });
        let Ok(&[gates, wire_count]) = first.header().as_deref() else {
            return first.refuse("a Bristol circuit starts with its numbers of gates and wires");
        };
        first.within_limits(gates, wire_count)?;
        let Some(second) = lines.next() else {
            return first.refuse("the widths of the inputs and outputs should follow");
        };
        // Only Bristol Fashion has a third line of numbers alone.
        let third = lines.next_if(|line| line.text.ends_with(|c: char| c.is_ascii_digit()));
        let (inputs, outputs) = match third {
            Some(third) => (second.counted_widths()?, third.counted_widths()?),
            None => second.old_widths()?,
        };
        let [input_bits, output_bits] = [&inputs, &outputs].map(|w| w.iter().sum::<usize>());
        if input_bits.max(output_bits) > wire_count {
            return first.refuse(format!(
                "{wire_count} wires cannot hold the inputs and outputs"
            ));
        }

        let mut reader = Reader {
            circuit: Self::new(&inputs),
            wires: (1..=input_bits).map(|wire| Some(Bit::at(wire))).collect(),
            wire_count,
            room: MAX_GATES,
        };
        let mut found = 0;
        for line in lines {
            found += 1;
            if found > gates {
                return line.refuse(format!("the header promises only {gates} gates"));
            }
            reader.gate(line)?;
        }
        if found < gates {
            return first.refuse(format!(
                "the header promises {gates} gates, and there are {found}"
            ));
        }
        let mut next = wire_count - output_bits;
        for width in outputs {
            let bit = |wire: usize| match reader.wires.get(wire) {
                Some(&Some(bit)) => Ok(bit),
                _ => first.refuse(format!(
                    "the outputs are the last of {wire_count} wires, but no gate sets wire {wire}"
                )),
            };
            let bits = (next..next + width).map(bit).collect::<Result<_, _>>()?;
            reader.circuit.output(bits);
            next += width;
        }
        Ok(reader.circuit)
    }

    /// Refuses a file whose start claims too many gates or wires, so that the rest need not be read.
    #[doc(hidden)]
    pub fn check_bristol_start(start: &str) -> Result<(), Error> {
        match lines(start).next().map(|first| (first, first.header())) {
            Some((first, Ok(counts))) if counts.len() == 2 => {
                first.within_limits(counts[0], counts[1])
            }
            _ => Ok(()),
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let texts = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let lines = (1..).zip(texts).map(|(number, text)| Line { number, text });
    lines.filter(|line| !line.text.is_empty())
}

struct Reader {
    circuit: Circuit,
    /// It grows as wires are set, since the header's count is only a claim.
    wires: Vec<Option<Bit>>,
    wire_count: usize,
    /// How many more gates there may be. A MAND is as many as it has outputs.
    room: usize,
}

impl Reader {
    fn gate(&mut self, line: Line) -> Result<(), Error> {
        let (numbers, name) = line
            .text
            .rsplit_once(char::is_whitespace)
            .unwrap_or(("", line.text));
        let known = ["XOR", "AND", "INV", "NOT", "EQW", "EQ", "MAND"];
        let Some(name) = known
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(name))
        else {
            return line.refuse(format!(
                "unknown gate {}; the gates are XOR, AND, INV, EQ, EQW and MAND",
                quoted(name)
            ));
        };
        let mismatch = || line.refuse("the gate's two counts do not match its list of wires");
        let mut words = numbers.split_whitespace();
        let [ins, outs] = line.numbers(words.by_ref(), 2)?[..] else {
            return mismatch();
        };
        if outs > self.room {
            return line.refuse(format!("a circuit is limited to {MAX_GATES} gates"));
        }
        self.room -= outs;
        let misshapen = || {
            line.refuse(format!(
                "{name} cannot have {ins} inputs and {outs} outputs"
            ))
        };
        // Enough to tell a short list from a wrong gate, and no more than the gate can use.
        let most = 64 + if name == "MAND" { 3 * outs } else { 0 };
        let wires = line.numbers(words, most)?;
        let (inputs, outputs) = match wires.len() {
            length if length == most => return misshapen(),
            length if ins.checked_add(outs) == Some(length) => wires.split_at(ins),
            _ => return mismatch(),
        };
        let read = |wire: usize| match self.wires.get(wire) {
            Some(&Some(bit)) => Ok(bit),
            _ if wire >= self.wire_count => line.past_the_end(wire, self.wire_count),
            _ => line.refuse(format!("wire {wire} is used before it is set")),
        };
        let results = match (name, inputs, outputs.len()) {
            ("XOR", &[a, b], 1) => vec![self.circuit.xor(read(a)?, read(b)?)],
            ("AND", &[a, b], 1) => vec![self.circuit.and(read(a)?, read(b)?)],
            ("INV" | "NOT", &[a], 1) => vec![!read(a)?],
            ("EQW", &[a], 1) => vec![read(a)?],
            ("EQ", &[constant @ (0 | 1)], 1) => vec![Bit::ZERO.flip_if(constant == 1)],
            ("EQ", [_], 1) => return line.refuse("EQ takes the constant 0 or 1"),
            ("MAND", _, count) if count > 0 && inputs.len() == 2 * count => (0..count)
                .map(|i| Ok(self.circuit.and(read(inputs[i])?, read(inputs[count + i])?)))
                .collect::<Result<_, Error>>()?,
            _ => return misshapen(),
        };
        for (&wire, bit) in outputs.iter().zip(results) {
            if wire >= self.wire_count {
                return line.past_the_end(wire, self.wire_count);
            }
            self.wires.resize(self.wires.len().max(wire + 1), None);
            if self.wires[wire].replace(bit).is_some() {
                return line.refuse(format!("wire {wire} is set twice"));
            }
        }
        Ok(())
    }
}

impl Line<'_> {
    fn refuse<T>(self, problem: impl Into<String>) -> Result<T, Error> {
        Err(Error::Bristol {
            line: self.number,
            problem: problem.into(),
        })
    }

    fn within_limits(self, gates: usize, wire_count: usize) -> Result<(), Error> {
        if gates > MAX_GATES || wire_count > MAX_WIRES {
            return self.refuse(format!(
                "the header claims {gates} gates and {wire_count} wires, and the limits are \
                 {MAX_GATES} and {MAX_WIRES}"
            ));
        }
        Ok(())
    }

    fn past_the_end<T>(self, wire: usize, count: usize) -> Result<T, Error> {
        self.refuse(format!(
            "there is no wire {wire}: the header gives {count}, counted from 0"
        ))
    }

    /// The first `most` words, so that a line of any length costs little.
    fn numbers<'w>(
        self,
        words: impl Iterator<Item = &'w str>,
        most: usize,
    ) -> Result<Vec<usize>, Error> {
        let number = |word: &str| {
            word.parse()
                .or_else(|_| self.refuse(format!("{} is not a count or a wire", quoted(word))))
        };
        words.take(most).map(number).collect()
    }

    /// A line of the header. What is left unread would take it past the limit on widths.
    fn header(self) -> Result<Vec<usize>, Error> {
        self.numbers(self.text.split_whitespace(), MAX_PORT_BITS + 2)
    }

    /// A count and then that many widths.
    fn counted_widths(self) -> Result<Vec<usize>, Error> {
        match self.header()?.split_first() {
            Some((&count, widths)) if count.min(MAX_PORT_BITS + 1) == widths.len() => {
                self.checked(widths)
            }
            _ => self.refuse("expected a number of values, and then the width of each"),
        }
    }

    /// Two inputs, of which one may be absent, and the output.
    fn old_widths(self) -> Result<(Vec<usize>, Vec<usize>), Error> {
        match self.header()?[..] {
            [only, 0, output] | [0, only, output] => {
                Ok((self.checked(&[only])?, self.checked(&[output])?))
            }
            [a, b, output] => Ok((self.checked(&[a, b])?, self.checked(&[output])?)),
            _ => self.refuse(
                "expected the widths of two inputs and an output, or a line of outputs next",
            ),
        }
    }

    fn checked(self, widths: &[usize]) -> Result<Vec<usize>, Error> {
        let total = widths
            .iter()
            .fold(0usize, |sum, &width| sum.saturating_add(width));
        if widths.is_empty() || widths.contains(&0) {
            self.refuse("a circuit needs an input and an output, each of at least one bit")
        } else if total > MAX_PORT_BITS {
            self.refuse(format!(
                "inputs and outputs are each limited to {MAX_PORT_BITS} bits"
            ))
        } else {
            Ok(widths.to_vec())
        }
    }
}

fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(24).collect::<String>())
}

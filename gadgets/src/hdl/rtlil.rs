//! Yosys's text form of a design, in which processes are still as the source has them.

use std::collections::HashMap;
use std::iter::Peekable;
use std::str::Lines;

use super::Error;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bit {
    Level(bool),
    /// An x or a z.
    Unknown,
    /// A wildcard of `casez` or `casex`.
    Any,
    /// A wire's number, and the bit of it.
    Wire(u32, u32),
}

/// Least significant first.
pub type Bits = Vec<Bit>;

/// Attributes or parameters, without the marks that RTLIL puts round names and strings.
#[derive(Default)]
pub struct Settings<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Settings<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let found = self.0.iter().find(|(one, _)| *one == name);
        found.map(|(_, value)| value.trim_matches('"'))
    }

    pub fn number(&self, name: &str) -> u64 {
        let value = self.get(name).unwrap_or_default();
        match value.split_once('\'') {
            Some((_, digits)) => u64::from_str_radix(digits.trim_start_matches('s'), 2),
            None => value.parse(),
        }
        .unwrap_or(0)
    }

    /// The line on which the thing starts, or 0.
    pub fn line(&self) -> usize {
        let span = self.get("src").and_then(|src| src.rsplit(':').next());
        span.and_then(|span| span.split('.').next()?.parse().ok())
            .unwrap_or(0)
    }

    fn push(&mut self, name: &'a str, value: &'a str) {
        self.0.push((name.trim_start_matches('\\'), value));
    }
}

/// A wire or a memory.
#[derive(Default)]
pub struct Wire<'a> {
    pub name: &'a str,
    pub attributes: Settings<'a>,
    /// Such as `width`, `size`, `offset`, `input` and `output`.
    options: Vec<&'a str>,
}

impl Wire<'_> {
    pub fn option(&self, name: &str) -> Option<i64> {
        self.options
            .iter()
            .skip_while(|word| **word != name)
            .nth(1)?
            .parse()
            .ok()
    }

    pub fn width(&self) -> usize {
        self.option("width").unwrap_or(1) as usize
    }
}

pub struct Cell<'a> {
    pub kind: &'a str,
    pub attributes: Settings<'a>,
    pub parameters: Settings<'a>,
    pub pins: Vec<(&'a str, Bits)>,
}

impl Cell<'_> {
    pub fn pin(&self, name: &str) -> &[Bit] {
        let found = self.pins.iter().find(|(one, _)| *one == name);
        found.map_or(&[], |(_, bits)| bits)
    }

    pub fn is_signed(&self, pin: &str) -> bool {
        self.parameters.number(&format!("{pin}_SIGNED")) != 0
    }
}

/// The assignments come first, and then each switch overrides what is before it.
#[derive(Default)]
pub struct Case<'a> {
    /// None for a default.
    pub labels: Vec<Bits>,
    pub assignments: Vec<[Bits; 2]>,
    pub switches: Vec<Switch<'a>>,
}

pub struct Switch<'a> {
    pub attributes: Settings<'a>,
    pub selector: Bits,
    pub cases: Vec<Case<'a>>,
}

/// When a process's results reach their wires.
pub struct Rule<'a> {
    /// `always`, `init`, `posedge` or `negedge`.
    pub kind: &'a str,
    pub trigger: Bits,
    pub updates: Vec<[Bits; 2]>,
    /// A memory, with an address, data and a mask.
    pub writes: Vec<(&'a str, [Bits; 3])>,
}

pub struct Process<'a> {
    pub attributes: Settings<'a>,
    pub body: Case<'a>,
    pub rules: Vec<Rule<'a>>,
}

#[derive(Default)]
pub struct Module<'a> {
    pub attributes: Settings<'a>,
    pub wires: Vec<Wire<'a>>,
    pub memories: Vec<Wire<'a>>,
    pub cells: Vec<Cell<'a>>,
    pub processes: Vec<Process<'a>>,
    /// The driven side, and then the driver.
    pub connections: Vec<[Bits; 2]>,
}

pub type Modules<'a> = HashMap<&'a str, Module<'a>>;
type Words<'a> = Peekable<std::str::SplitAsciiWhitespace<'a>>;

struct Reader<'a> {
    lines: Peekable<Lines<'a>>,
    line: &'a str,
    attributes: Settings<'a>,
    /// The number and the width of each wire of the current module.
    wires: HashMap<&'a str, (u32, u32)>,
}

pub fn parse(text: &str) -> Result<Modules<'_>, Error> {
    let mut reader = Reader {
        lines: text.lines().peekable(),
        line: "",
        attributes: Settings::default(),
        wires: HashMap::new(),
    };
    reader.modules().ok_or_else(|| {
        let line = reader.line.trim();
        Error::Yosys(format!(
            "ERROR: keyproof cannot read this line of its output: {line:.200}"
        ))
    })
}

impl<'a> Reader<'a> {
    /// The rest of the next line, if it starts with `keyword`. Attributes are gathered on the way.
    fn next(&mut self, keyword: &str) -> Option<Words<'a>> {
        loop {
            self.line = self.lines.peek()?.trim_start();
            let (first, rest) = self.line.split_once(' ').unwrap_or((self.line, ""));
            match first {
                "attribute" => rest
                    .split_once(' ')
                    .map(|(name, value)| self.attributes.push(name, value))?,
                "" | "#" | "autoidx" => {}
                _ if first != keyword => return None,
                _ => {
                    return self
                        .lines
                        .next()
                        .map(|_| rest.split_ascii_whitespace().peekable());
                }
            }
            self.lines.next();
        }
    }

    fn attributes(&mut self) -> Settings<'a> {
        std::mem::take(&mut self.attributes)
    }

    fn modules(&mut self) -> Option<Modules<'a>> {
        let mut modules = HashMap::new();
        while let Some(mut words) = self.next("module") {
            modules.insert(words.next()?, self.module()?);
        }
        self.lines.peek().is_none().then_some(modules)
    }

    fn module(&mut self) -> Option<Module<'a>> {
        let mut module = Module {
            attributes: self.attributes(),
            ..Module::default()
        };
        self.wires.clear();
        while self.next("parameter").is_some() {}
        while self.next("end").is_none() {
            if let Some(words) = self.next("wire") {
                let wire = self.wire(words)?;
                self.wires
                    .insert(wire.name, (module.wires.len() as u32, wire.width() as u32));
                module.wires.push(wire);
            } else if let Some(words) = self.next("memory") {
                module.memories.push(self.wire(words)?);
            } else if let Some(mut words) = self.next("cell") {
                module.cells.push(self.cell(words.next()?)?);
            } else if self.next("process").is_some() {
                module.processes.push(self.process()?);
            } else {
                let words = self.next("connect")?;
                module.connections.push(self.pair(words)?);
            }
        }
        Some(module)
    }

    fn wire(&mut self, words: Words<'a>) -> Option<Wire<'a>> {
        let mut options: Vec<_> = words.collect();
        Some(Wire {
            name: options.pop()?,
            attributes: self.attributes(),
            options,
        })
    }

    fn cell(&mut self, kind: &'a str) -> Option<Cell<'a>> {
        let (attributes, mut parameters, mut pins) =
            (self.attributes(), Settings::default(), Vec::new());
        while let Some(words) = self.next("parameter") {
            let mut words = words.skip_while(|word| !word.starts_with(['\\', '$']));
            parameters.push(words.next()?, words.next()?);
        }
        while let Some(mut words) = self.next("connect") {
            pins.push((
                words.next()?.trim_start_matches('\\'),
                self.bits(&mut words)?,
            ));
        }
        self.next("end").map(|_| Cell {
            kind,
            attributes,
            parameters,
            pins,
        })
    }

    fn process(&mut self) -> Option<Process<'a>> {
        let (attributes, body, mut rules) = (self.attributes(), self.case(Vec::new())?, Vec::new());
        while let Some(mut words) = self.next("sync") {
            let (kind, trigger) = (words.next()?, self.bits(&mut words).unwrap_or_default());
            let (mut updates, mut writes) = (Vec::new(), Vec::new());
            while let Some(words) = self.next("update") {
                updates.push(self.pair(words)?);
            }
            while let Some(mut words) = self.next("memwr") {
                self.attributes();
                let memory = words.next()?;
                let mut bits = || self.bits(&mut words);
                writes.push((memory, [bits()?, bits()?, bits()?]));
            }
            rules.push(Rule {
                kind,
                trigger,
                updates,
                writes,
            });
        }
        self.next("end").map(|_| Process {
            attributes,
            body,
            rules,
        })
    }

    fn case(&mut self, labels: Vec<Bits>) -> Option<Case<'a>> {
        let mut case = Case {
            labels,
            ..Case::default()
        };
        while let Some(words) = self.next("assign") {
            case.assignments.push(self.pair(words)?);
        }
        while let Some(mut words) = self.next("switch") {
            let (attributes, selector, mut cases) =
                (self.attributes(), self.bits(&mut words)?, Vec::new());
            while let Some(mut words) = self.next("case") {
                self.attributes();
                let mut labels = Vec::new();
                while words.peek().is_some() {
                    labels.push(self.bits(&mut words)?);
                    words.next_if_eq(&",");
                }
                cases.push(self.case(labels)?);
            }
            self.next("end").map(drop)?;
            case.switches.push(Switch {
                attributes,
                selector,
                cases,
            });
        }
        Some(case)
    }

    fn pair(&self, mut words: Words<'a>) -> Option<[Bits; 2]> {
        let pair = [self.bits(&mut words)?, self.bits(&mut words)?];
        (pair[0].len() == pair[1].len()).then_some(pair)
    }

    fn bits(&self, words: &mut Words<'a>) -> Option<Bits> {
        let word = words.next()?;
        if word == "{" {
            let mut parts = Vec::new();
            while words.next_if_eq(&"}").is_none() {
                parts.push(self.bits(words)?);
            }
            return Some(parts.into_iter().rev().flatten().collect());
        }
        if !word.starts_with(['\\', '$']) {
            return constant(word);
        }
        let &(wire, width) = self.wires.get(word)?;
        let mut range = 0..width;
        if let Some(slice) = words.next_if(|word| word.starts_with('[')) {
            let slice = slice.trim_matches(['[', ']']);
            let (high, low) = slice.split_once(':').unwrap_or((slice, slice));
            range = low.parse().ok()?..high.parse::<u32>().ok()? + 1;
        }
        (range.end <= width).then(|| range.map(|bit| Bit::Wire(wire, bit)).collect())
    }
}

/// `4'10x-`, `8'x`, or a 32-bit integer.
fn constant(word: &str) -> Option<Bits> {
    let Some((width, digits)) = word.split_once('\'') else {
        let number: i64 = word.parse().ok()?;
        return Some(
            (0..32)
                .map(|bit| Bit::Level(number >> bit & 1 == 1))
                .collect(),
        );
    };
    let bit = |digit| match digit {
        b'0' | b'1' => Some(Bit::Level(digit == b'1')),
        b'x' | b'z' => Some(Bit::Unknown),
        b'-' => Some(Bit::Any),
        _ => None,
    };
    let digits = digits.trim_start_matches('s').bytes().rev();
    let mut bits = digits.map(bit).collect::<Option<Bits>>()?;
    bits.resize(width.parse().ok()?, Bit::Unknown);
    Some(bits)
}

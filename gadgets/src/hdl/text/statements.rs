//! The statements of a block, a function or a task.

use super::expressions::is_among;
use super::lex::Kind;
use super::names::{Names, Uses};
use super::{Parser, VARYING, nesting};
use crate::hdl::Error;

pub const ASSERTIONS: &str = "assert assume cover restrict";
/// These only watch the design, as an assertion does.
const WATCHERS: &str = "$display $displayb $displayh $displayo $write $writeb $writeh $writeo $strobe \
                        $monitor $info $warning $error $fatal $dumpfile $dumpvars";
const ASSIGNMENTS: &str = "= += -= *= /= %= &= |= ^= <<= >>= <<<= >>>= ++ --";
/// In nanoseconds. The testbench changes nothing for 250 after an edge.
const MAX_REGISTER_DELAY: f64 = 100.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Combinational,
    Clocked,
    Initial,
    Routine,
}

pub type Body<'a> = &'a dyn Fn(&mut Parser) -> Result<(), Error>;

impl Parser {
    pub(super) fn statement(&mut self, context: Context) -> Result<(), Error> {
        let inner = |parser: &mut Self| parser.statement(context);
        let is_initial = context == Context::Initial;
        match &*self.peek() {
            ";" => self.copy().map(drop),
            "begin" => {
                let outer = self.scope.shapes.clone();
                self.copy()?;
                self.label()?;
                while !self.accept("end")? {
                    self.nested(inner)?;
                }
                self.scope.shapes.extend(outer);
                self.label()
            }
            "if" => self.conditional(&inner),
            "case" | "casez" | "casex" | "unique" | "unique0" | "priority" => {
                self.case(Some(context), &inner)
            }
            "for" => self.for_loop(&inner),
            "while" | "repeat" => {
                let (is_repeat, start) = (&*self.copy()? == "repeat", self.output.len());
                self.group()?;
                // Yosys reads a negative count without its sign.
                if is_repeat {
                    let count = self.written(start);
                    self.insert(start, format!("({count} < 0 ? {VARYING} :"));
                    self.add(")");
                }
                self.nested(inner)
            }
            "return" if context == Context::Routine => {
                self.copy()?;
                self.expression(&[";"])?;
                self.expect(";")
            }
            "$readmemh" | "$readmemb" if is_initial => {
                self.copy()?;
                self.expect("(")?;
                self.expression(&[","])?;
                self.expect(",")?;
                let memory = self.target()?;
                self.uses.blocking.extend(memory);
                self.expression(&[])?;
                self.expect(")").and_then(|()| self.expect(";"))
            }
            "$finish" | "$stop" if is_initial => self.watcher(),
            word if is_among(WATCHERS, word) => self.watcher(),
            word if is_among(ASSERTIONS, word) => self.assertion(),
            _ if self.sees_kind(0, Kind::Word) && self.sees(1, ":") => {
                self.skip().and_then(|_| self.skip())?;
                self.nested(inner)
            }
            _ if self.sees_declaration() => self.local_declaration(),
            _ if self.sees_kind(0, Kind::Word) && (self.sees(1, "(") || self.sees(1, ";")) => {
                self.task_call()
            }
            _ => self.assignment(context).and_then(|()| self.expect(";")),
        }
    }

    /// A variable of a block gets its first value once, and not each time that the block runs.
    fn local_declaration(&mut self) -> Result<(), Error> {
        let start = self.output.len();
        let runs_anew = is_among("automatic parameter localparam", &self.peek());
        let uses = self.using(|parser| parser.declarations(false))?;
        self.uses.declared.extend(uses.declared);
        self.uses.read.extend(uses.read);
        match !runs_anew && self.output[start..].iter().any(|token| token.is("=")) {
            true => Err(self
                .place
                .refuse("give this variable its value in a statement of its own")),
            false => Ok(()),
        }
    }

    /// A task may write to any of its arguments.
    fn task_call(&mut self) -> Result<(), Error> {
        self.path()?;
        if self.sees(0, "(") {
            let arguments = self.using(Self::group)?.read;
            self.scope.driven.extend(arguments.iter().cloned());
            self.uses.passed.extend(arguments.iter().cloned());
            self.uses.read.extend(arguments);
        }
        self.expect(";")
    }

    /// Leaves out a bracket, in which nothing may be assigned.
    fn skip_watched(&mut self) -> Result<(), Error> {
        let mut depth = 0;
        loop {
            if is_among(ASSIGNMENTS, &self.peek()) {
                return Err(self.unexpected());
            }
            depth += nesting(&self.skip()?);
            if depth <= 0 {
                return Ok(());
            }
        }
    }

    /// Leaves out a call that only watches.
    fn watcher(&mut self) -> Result<(), Error> {
        self.skip()?;
        if self.sees(0, "(") {
            self.skip_watched()?;
        }
        self.expect(";")
    }

    /// Leaves out an assertion. What it does when it passes or fails must only watch.
    pub(super) fn assertion(&mut self) -> Result<(), Error> {
        let start = self.output.len();
        self.skip()?;
        if self.sees(0, "property") || self.sees(0, "final") {
            self.skip()?;
        }
        self.skip_watched()?;
        let uses = self.using(|parser| {
            let action =
                |parser: &mut Self| parser.nested(|parser| parser.statement(Context::Routine));
            if !parser.sees(0, "else") {
                let is_empty = parser.sees(0, ";");
                action(parser)?;
                if is_empty {
                    return Ok(());
                }
            }
            if parser.accept("else")? {
                action(parser)
            } else {
                Ok(())
            }
        })?;
        if let Some(name) = uses.read.iter().find(|&name| {
            uses.blocking.contains(name)
                || uses.deferred.contains(name)
                || !self.scope.declared.contains(name)
        }) {
            return Err(uses.place.refuse(format_args!(
                "an assertion may only report, and this one uses `{name}`"
            )));
        }
        self.output.truncate(start);
        self.add(";");
        Ok(())
    }

    /// The left side of an assignment, and the names that it writes to.
    pub(super) fn target(&mut self) -> Result<Names, Error> {
        if !self.accept("{")? {
            if self.sees_kind(1, Kind::Word) {
                return Err(self.unexpected());
            }
            return Ok(self.path()?.into_iter().collect());
        }
        let mut names = self.nested(Self::target)?;
        while self.accept(",")? {
            names.extend(self.nested(Self::target)?);
        }
        self.expect("}").map(|()| names)
    }

    fn assignment(&mut self, context: Context) -> Result<(), Error> {
        let is_step = self.accept("++")? || self.accept("--")?;
        let names = self.target()?;
        self.refuse_counters(&names)?;
        if is_step {
            self.uses.blocking.extend(names);
            return Ok(());
        }
        if self.accept("<=")? {
            let mut delay = 0.0;
            if context == Context::Clocked
                && let Some(units) = self.short_delay()
            {
                delay = units;
                self.skip_delay()?;
            }
            for name in names.iter().filter(|_| context != Context::Initial) {
                if *self.scope.delays.entry(name.clone()).or_insert(delay) != delay {
                    return Err(self.place.refuse(format_args!(
                        "`{name}` is assigned with two different delays, which may change the \
                         order of its writes"
                    )));
                }
            }
            self.uses.deferred.extend(names);
        } else if is_among(ASSIGNMENTS, &self.peek()) {
            self.copy()?;
            self.uses.blocking.extend(names);
        } else {
            return Err(self.unexpected());
        }
        self.expression(&[";"])
    }

    /// `q <= #1 d` moves a register's change a little after the edge, which nothing can see.
    fn short_delay(&self) -> Option<f64> {
        let is_bracketed = self.sees(1, "(") && self.sees(3, ")");
        let number = self.ahead(1 + usize::from(is_bracketed));
        let units = number.and_then(|token| token.text.parse::<f64>().ok());
        units.filter(|units| self.sees(0, "#") && units * self.longest_unit <= MAX_REGISTER_DELAY)
    }

    pub(super) fn conditional(&mut self, body: Body<'_>) -> Result<(), Error> {
        while self.accept("if")? {
            self.group()?;
            self.nested(body)?;
            if !self.accept("else")? {
                return Ok(());
            }
        }
        self.nested(body)
    }

    /// Yosys unrolls a loop by its head alone.
    fn refuse_counters(&self, written: &Names) -> Result<(), Error> {
        match self.loops.iter().find(|(name, _)| written.contains(name)) {
            Some((name, _)) => Err(self.place.refuse(format_args!(
                "`{name}` counts a loop, and may change only in the loop's head"
            ))),
            None => Ok(()),
        }
    }

    /// Yosys counts in 32 bits, whatever the counter's width. So a narrower counter is cut to its
    /// width wherever it is read, and the loop is refused if it would wrap round.
    pub(super) fn for_loop(&mut self, body: Body<'_>) -> Result<(), Error> {
        self.copy()?;
        self.expect("(")?;
        let counter = if self.sees_declaration() {
            let declared = self.using(|parser| parser.declarations(false))?.declared;
            self.uses.declared.extend(declared.iter().cloned());
            declared.into_iter().next().unwrap_or_default()
        } else {
            let counter = self.ahead(0).map(|token| token.name()).unwrap_or_default();
            self.uses.counters.insert(counter.clone());
            self.assignment(Context::Routine)?;
            self.expect(";")?;
            counter
        };
        let top = match self.scope.shapes.get(&counter) {
            Some(shape) if !shape.is_integer => Some(shape.top_bit().ok_or_else(|| {
                let problem = format!("`{counter}` counts a loop, so declare it as an integer");
                self.place.refuse(problem)
            })?),
            _ => None,
        };
        if let Some(top) = &top {
            self.add(format!("(\\{counter} >> ({top}) >> 1) != 0 ? {VARYING} :"));
        }
        self.loops.push((counter.clone(), top.clone()));
        self.expression(&[";"])?;
        self.loops.pop();
        self.expect(";")?;
        self.assignment(Context::Routine)?;
        self.expect(")")?;
        let (start, place) = (self.output.len(), self.place.clone());
        self.loops.push((counter.clone(), top));
        self.nested(body)?;
        self.loops.pop();
        if !self.uses.declared.contains(&counter) {
            let words = self.output[start..]
                .iter()
                .filter(|token| token.kind == Kind::Word);
            self.scope.loops.push(Uses {
                place,
                read: words.map(|token| token.name()).collect(),
                counters: [counter].into(),
                ..Uses::default()
            });
        }
        Ok(())
    }
}

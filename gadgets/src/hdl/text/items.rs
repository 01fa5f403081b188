//! Modules, packages and their items.

use super::expressions::is_among;
use super::lex::Kind;
use super::names::Uses;
use super::statements::{ASSERTIONS, Context};
use super::{COUNTERS, DEFERRED, INITIAL, LIST, Parser, STARRED, VARYING};
use crate::hdl::Error;

const GATES: &str = "and nand or nor xor xnor not buf";

impl Parser {
    pub(super) fn file(&mut self) -> Result<(), Error> {
        while !self.input.is_empty() {
            match &*self.peek() {
                "module" | "macromodule" => self.module_or_its_refusal()?,
                "package" => {
                    self.copy()?;
                    self.name()?;
                    self.items_until("endpackage")?;
                }
                _ => self.item()?,
            }
        }
        Ok(())
    }

    /// A module that cannot be read, such as a testbench, does no harm unless the design uses it.
    fn module_or_its_refusal(&mut self) -> Result<(), Error> {
        let (start, outer) = (self.output.len(), self.scope.clone());
        let end = self.input.iter().rposition(|token| token.is("endmodule"));
        self.copy()?;
        let name = self.name()?;
        if self.modules.contains(&name) {
            return Err(self
                .place
                .refuse(format_args!("the module {name} is defined twice")));
        }
        if let Err(refusal) = self.module().and_then(|()| self.scope.check(&name)) {
            self.input.truncate(end.unwrap_or(0));
            self.label()?;
            self.output.truncate(start);
            self.checked
                .refused
                .insert(name.clone(), refusal.to_string());
        }
        self.modules.push(name);
        self.scope = outer;
        Ok(())
    }

    fn module(&mut self) -> Result<(), Error> {
        while self.sees(0, "import") {
            self.item()?;
        }
        if self.accept("#")? {
            self.bracketed_declarations()?;
        }
        if self.sees(0, "(") {
            self.bracketed_declarations()?;
        }
        self.expect(";")?;
        self.add(format!("wire {VARYING} ;"));
        self.items_until("endmodule")
    }

    fn bracketed_declarations(&mut self) -> Result<(), Error> {
        self.expect("(")?;
        self.declarations(false)?;
        self.expect(")")
    }

    fn items_until(&mut self, end: &str) -> Result<(), Error> {
        while !self.accept(end)? {
            self.nested(Self::item)?;
        }
        self.label()
    }

    pub(super) fn label(&mut self) -> Result<(), Error> {
        if self.accept(":")? {
            let label = self.name()?;
            self.scope.declared.insert(label);
        }
        Ok(())
    }

    fn item(&mut self) -> Result<(), Error> {
        // Only a loop of `generate` can be open, and no statement can change its counter.
        self.loops.clear();
        match &*self.peek() {
            ";" | "generate" | "endgenerate" => self.copy().map(drop),
            "begin" => {
                let outer = self.scope.shapes.clone();
                self.copy()?;
                self.label()?;
                self.items_until("end")?;
                self.scope.shapes.extend(outer);
                Ok(())
            }
            "if" => self.conditional(&Self::item),
            "for" => self.for_loop(&Self::item),
            "case" => self.case(None, &Self::item),
            "always" | "always_comb" | "always_ff" => self.always(),
            "initial" => self.initial(),
            "function" => self.routine("endfunction"),
            "task" => self.routine("endtask"),
            "assign" => self.continuous_assignments(),
            "import" | "defparam" | "$error" | "$fatal" | "$warning" | "$info" => self.setting(),
            word if is_among(ASSERTIONS, word) => self.assertion(),
            _ if self.sees(1, ":")
                && self
                    .ahead(2)
                    .is_some_and(|next| is_among(ASSERTIONS, &next.text)) =>
            {
                self.skip()
                    .and_then(|_| self.skip())
                    .and_then(|_| self.assertion())
            }
            _ if self.sees_declaration() => self.declarations(true),
            _ => self.instances(),
        }
    }

    /// An item that acts only as the design is elaborated.
    fn setting(&mut self) -> Result<(), Error> {
        self.copy()?;
        while self.sees_kind(0, Kind::Word) && self.sees(1, ".") {
            self.copy()?;
            self.copy()?;
            self.name()?;
            self.expect("=")?;
            self.expression(&[",", ";"])?;
            self.accept(",")?;
        }
        self.expression(&[";"])?;
        self.expect(";")
    }

    fn continuous_assignments(&mut self) -> Result<(), Error> {
        self.copy()?;
        if self.waits_to_settle && self.sees(0, "#") {
            self.skip_delay()?;
        }
        loop {
            let uses = self.using(|parser| {
                parser.uses.blocking = parser.target()?;
                parser.expect("=")?;
                parser.expression(&[",", ";"])
            })?;
            self.scope.continuous.push(uses);
            if !self.accept(",")? {
                return self.expect(";");
            }
        }
    }

    /// Instances of a module, or of a gate.
    fn instances(&mut self) -> Result<(), Error> {
        let is_gate = is_among(GATES, &self.peek());
        let is_named = self.sees_kind(1, Kind::Word) && (self.sees(2, "(") || self.sees(2, "["));
        if !is_gate && !is_named && !self.sees(1, "#") {
            return Err(self.unexpected());
        }
        let module = self.name()?;
        self.instantiated.insert(module);
        if is_gate && self.waits_to_settle && self.sees(0, "#") {
            self.skip_delay()?;
        } else if !is_gate && self.accept("#")? {
            match self.sees_kind(0, Kind::Number) {
                true => self.copy().map(drop)?,
                false => self.group()?,
            }
        }
        loop {
            if !is_gate || !self.sees(0, "(") {
                let name = self.name()?;
                self.scope.instances.insert(name);
            }
            if self.sees(0, "[") {
                self.group()?;
            }
            let start = self.output.len();
            let uses = self.using(Self::group)?;
            if self.output[start..].iter().any(|token| token.is(".*")) {
                self.scope.driven.extend(self.scope.declared.clone());
            }
            self.scope.driven.extend(uses.read.iter().cloned());
            self.scope.continuous.push(uses);
            if !self.accept(",")? {
                return self.expect(";");
            }
        }
    }

    fn routine(&mut self, end: &str) -> Result<(), Error> {
        let (driven, shapes) = (self.scope.driven.clone(), self.scope.shapes.clone());
        let mut name = self.copy()?;
        while !self.sees(0, "(") && !self.sees(0, ";") {
            match &*self.peek() {
                "[" => self.group()?,
                "::" => drop(self.copy()?),
                _ => name = self.name()?,
            }
        }
        let mut uses = self.using(|parser| {
            if parser.sees(0, "(") {
                parser.bracketed_declarations()?;
            }
            while !parser.accept(end)? {
                parser.statement(Context::Routine)?;
            }
            parser.label()
        })?;
        uses.declared.insert(name.clone());
        let is_foreign =
            |name: &&_| !uses.declared.contains(*name) && !uses.counters.contains(*name);
        if let Some(other) = uses
            .blocking
            .iter()
            .chain(&uses.deferred)
            .find(is_foreign)
            .filter(|_| end == "endfunction")
        {
            return Err(uses.place.refuse(format_args!(
                "the function {name} changes `{other}`, which is outside it"
            )));
        }
        (self.scope.driven, self.scope.shapes) = (driven, shapes);
        self.scope.routines.insert(name, uses);
        Ok(())
    }

    /// The body of an `always` or an `initial`, with what its tasks assign.
    fn block(&mut self, context: Context) -> Result<Uses, Error> {
        let mut uses = self.using(|parser| parser.statement(context))?;
        for task in uses
            .read
            .iter()
            .filter_map(|name| self.scope.routines.get(name))
        {
            uses.deferred
                .extend(task.deferred.difference(&task.declared).cloned());
            uses.blocking
                .extend(task.blocking.difference(&task.declared).cloned());
        }
        match uses.blocking.intersection(&uses.deferred).next() {
            Some(name) => Err(uses
                .place
                .refuse(format_args!("`{name}` is assigned both with = and with <="))),
            None => Ok(uses),
        }
    }

    fn initial(&mut self) -> Result<(), Error> {
        self.copy()?;
        self.insert(self.output.len() - 1, format!("(* {INITIAL} *)"));
        let uses = self.block(Context::Initial)?;
        self.scope.initials.push(uses);
        Ok(())
    }

    fn always(&mut self) -> Result<(), Error> {
        let start = self.output.len();
        let keyword = self.copy()?;
        let (mut context, mut list) = (Context::Combinational, None);
        if &*keyword != "always_comb" {
            self.expect("@")?;
            (context, list) = self.events()?;
        }
        if let Some(list) = &list {
            self.add(format!(
                "* begin (* {LIST} *) case ({{{list}}}) default: ; endcase"
            ));
        }
        let uses = self.block(context)?;
        if list.is_some() {
            self.add("end");
        }
        let [deferred, counters] = [&uses.deferred, &uses.counters]
            .map(|names| Vec::from_iter(names.iter().cloned()).join(" "));
        self.insert(
            start,
            format!("(* {DEFERRED} = \" {deferred}\", {COUNTERS} = \" {counters}\" *)"),
        );
        self.scope
            .driven
            .extend(uses.blocking.union(&uses.deferred).cloned());
        if &*keyword == "always" && context == Context::Combinational && list.is_none() {
            self.insert(start, format!("(* {STARRED} *)"));
            self.scope.starred.push(uses);
        }
        Ok(())
    }

    /// What follows `@`: a star, edges, or a list of signals, which is returned and not copied.
    fn events(&mut self) -> Result<(Context, Option<String>), Error> {
        if self.sees(0, "*") || self.sees(1, "*") {
            self.skip_group()?;
            self.add("*");
            return Ok((Context::Combinational, None));
        }
        let start = self.output.len();
        let is_bracketed = self.accept("(")?;
        let is_clocked = self.sees(0, "posedge") || self.sees(0, "negedge");
        let mut signals = Vec::new();
        loop {
            if is_clocked && !self.accept("posedge")? {
                self.expect("negedge")?;
            }
            let signal = self.output.len();
            self.path()?;
            signals.push(self.written(signal));
            if !is_bracketed || self.accept(")")? {
                break;
            }
            if !self.accept("or")? {
                self.expect(",")?;
            }
        }
        if is_clocked {
            return Ok((Context::Clocked, None));
        }
        self.output.truncate(start);
        Ok((Context::Combinational, Some(signals.join(", "))))
    }
}

//! The list of what a source may hold, as a grammar. Yosys gets only what has passed through it.
//!
//! The parser copies tokens from its input to its output. It leaves out what only watches the
//! design, and adds attributes for what Yosys's front end would forget. Those names are below.

mod declarations;
mod expressions;
mod items;
mod lex;
mod names;
mod preprocess;
mod statements;
mod switches;

use std::collections::HashMap;
use std::rc::Rc;

use super::{Error, Place, Request};
use lex::{Kind, Token};
use names::{Names, Scope, Uses};
pub use preprocess::VIEWS;
use preprocess::View;
pub use switches::without_wildcard_guards;

/// The module that instantiates the top, and so sets its parameters.
pub const PARENT: &str = "keyproof_parent";
/// On a process, the variables that it assigns with `<=`, and those that count its loops.
pub const DEFERRED: &str = "keyproof_deferred";
pub const COUNTERS: &str = "keyproof_counters";
/// On the process of an `always @*`.
pub const STARRED: &str = "keyproof_starred";
/// On the process of an `initial` block.
pub const INITIAL: &str = "keyproof_initial";
/// On an empty `case` of the signals in a sensitivity list.
pub const LIST: &str = "keyproof_list";
/// On a `case` that claims that some label always matches, or that two never do.
pub const FULL: &str = "keyproof_full";
pub const PARALLEL: &str = "keyproof_parallel";
/// On a `casez` or a `casex` in a function.
pub const WILDCARDS: &str = "keyproof_wildcards";
/// A wire of each module. Yosys cannot work out a constant that reads it, so it builds gates or stops.
pub const VARYING: &str = "\\keyproof$varying";
/// On a wire that carries the state from one round into the next.
pub const ROUND_BOUNDARY: &str = "round_boundary";
/// Ends the name of an undriven wire that stands for an index outside an array.
pub const OUTSIDE: &str = "$outside";

/// Keeps the parser's recursion within a thread's stack.
const MAX_DEPTH: usize = 400;

/// The text that Yosys reads.
#[derive(Default)]
pub struct Checked {
    pub text: String,
    /// Where each of its lines came from.
    lines: Vec<Place>,
    /// The modules that were left out, and why. That matters only if one is used.
    pub refused: HashMap<Rc<str>, String>,
    /// Whether the source writes an `x` as a value.
    pub has_dont_cares: bool,
    /// The first `casez` or `casex` in a function.
    pub(super) wildcards: Option<Place>,
}

impl Checked {
    pub(super) fn place(&self, line: usize) -> Option<&Place> {
        self.lines.get(line.checked_sub(1)?)
    }
}

#[derive(Default)]
struct Parser {
    /// The next token is last.
    input: Vec<Token>,
    output: Vec<Token>,
    /// Of the latest token.
    place: Place,
    depth: usize,
    waits_to_settle: bool,
    longest_unit: f64,
    /// The names that are declared so far, and those that the current item uses.
    scope: Scope,
    uses: Uses,
    /// The counters of the loops that are open, each with its top bit if it is not an integer.
    loops: Vec<(Rc<str>, Option<String>)>,
    modules: Vec<Rc<str>>,
    instantiated: Names,
    checked: Checked,
}

/// Also returns the first place at which the text depends on the tool that reads it.
pub(super) fn check(request: &Request<'_>, view: &View) -> Result<(Checked, Option<Place>), Error> {
    let expanded = preprocess::expand(request, view)?;
    let mut parser = Parser {
        input: expanded.tokens.into_iter().rev().collect(),
        waits_to_settle: request.waits_to_settle,
        longest_unit: expanded.longest_unit.max(1.0),
        ..Parser::default()
    };
    parser.file()?;
    let mut unused = parser
        .modules
        .iter()
        .filter(|&name| !parser.instantiated.contains(name));
    let top = request.top.or(unused.next_back().map(|name| &**name));
    let top = top.ok_or_else(|| Error::Refused("the file has no module with a body".into()))?;

    let mut checked = parser.checked;
    let mut previous = Kind::Symbol;
    for token in &parser.output {
        if checked.lines.last() != Some(&token.place) {
            checked.text += if checked.lines.is_empty() { "" } else { "\n" };
            checked.lines.push(token.place.clone());
        } else if token.follows_space || (previous, token.kind) != (Kind::Number, Kind::Number) {
            checked.text.push(' ');
        }
        checked.text += &token.text;
        previous = token.kind;
    }
    let parameters = request.parameters;
    checked.text += &format!("\nmodule {PARENT}; \\{top} {parameters} dut (); endmodule\n");
    Ok((checked, expanded.hidden))
}

/// By how much a token changes the depth of brackets.
fn nesting(token: &Token) -> i32 {
    match &*token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

impl Parser {
    fn ahead(&self, distance: usize) -> Option<&Token> {
        self.input.iter().rev().nth(distance)
    }

    fn peek(&self) -> Rc<str> {
        self.ahead(0)
            .map(|token| token.text.clone())
            .unwrap_or_default()
    }

    fn sees(&self, distance: usize, text: &str) -> bool {
        self.ahead(distance).is_some_and(|token| token.is(text))
    }

    fn sees_kind(&self, distance: usize, kind: Kind) -> bool {
        self.ahead(distance).is_some_and(|token| token.kind == kind)
    }

    fn next_place(&self) -> Place {
        self.ahead(0)
            .map_or(&self.place, |token| &token.place)
            .clone()
    }

    fn unexpected(&self) -> Error {
        self.next_place().refuse(match &*self.peek() {
            "" => "the text ends too early".into(),
            "#" => "a delay is not accepted here, since synthesis ignores it".into(),
            text => format!(
                "`{text:.40}` is not accepted here; keyproof reads only what simulation and \
                 synthesis agree on"
            ),
        })
    }

    fn skip(&mut self) -> Result<Token, Error> {
        let token = self.input.pop().ok_or_else(|| self.unexpected())?;
        self.place = token.place.clone();
        Ok(token)
    }

    /// Skips a token, and if it opens a bracket, all up to its partner.
    fn skip_group(&mut self) -> Result<(), Error> {
        let mut depth = nesting(&self.skip()?);
        while depth > 0 {
            depth += nesting(&self.skip()?);
        }
        Ok(())
    }

    fn copy(&mut self) -> Result<Rc<str>, Error> {
        let token = self.skip()?;
        let name = token.name();
        // Yosys's preprocessor would take these for the start of a macro, a string or a comment.
        if token.text.starts_with('\\')
            && ["`", "\"", "\\", "//", "/*"]
                .iter()
                .any(|part| name.contains(part))
        {
            return Err(token
                .place
                .refuse(format_args!("the name {name:?} is not accepted")));
        }
        if token.marks.round_boundary {
            self.add(format!("(* {ROUND_BOUNDARY} *)"));
        }
        self.output.push(token);
        Ok(name)
    }

    fn accept(&mut self, text: &str) -> Result<bool, Error> {
        Ok(self.sees(0, text) && self.copy().map(|_| true)?)
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        self.accept(text)?
            .then_some(())
            .ok_or_else(|| self.unexpected())
    }

    fn name(&mut self) -> Result<Rc<str>, Error> {
        match self.sees_kind(0, Kind::Word) {
            true => self.copy(),
            false => Err(self.unexpected()),
        }
    }

    fn add(&mut self, text: impl Into<Rc<str>>) {
        self.insert(self.output.len(), text);
    }

    fn insert(&mut self, index: usize, text: impl Into<Rc<str>>) {
        let place = self
            .output
            .get(index)
            .map_or(&self.place, |token| &token.place);
        let token = Token {
            kind: Kind::Note,
            text: text.into(),
            place: place.clone(),
            follows_space: true,
            starts_line: false,
            marks: lex::Marks::default(),
        };
        self.output.insert(index, token);
    }

    /// What has been written from `start` on.
    fn written(&self, start: usize) -> String {
        self.output[start..]
            .iter()
            .map(|token| format!("{} ", token.text))
            .collect()
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .place
                .refuse(format_args!("the nesting is over {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }
}

//! Macros, conditions and includes, as one tool would see them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::lex::{self, Kind, Marks, Token};
use crate::hdl::{Error, Place, Request};

/// Bounds a macro or a file that includes itself.
const MAX_EXPANDED_TOKENS: usize = 1 << 23;
const MAX_INCLUDE_BYTES: u64 = 256 << 20;
const TIME_UNITS: [&str; 6] = ["s", "ms", "us", "ns", "ps", "fs"];

/// The macros that a tool defines by itself, and whether it skips from `translate_off` on.
pub struct View {
    pub tool: &'static str,
    macros: &'static [&'static str],
    obeys_pragmas: bool,
}

pub const VIEWS: [View; 3] = [
    View {
        tool: "Icarus Verilog",
        macros: &["__ICARUS__"],
        obeys_pragmas: false,
    },
    View {
        tool: "synthesis",
        macros: &["SYNTHESIS", "YOSYS"],
        obeys_pragmas: true,
    },
    View {
        tool: "Verilator",
        macros: &[
            "VERILATOR",
            "verilator",
            "verilator3",
            "VERILATOR_TIMING",
            "SYSTEMVERILOG",
        ],
        obeys_pragmas: false,
    },
];

#[derive(Default)]
struct Macro {
    /// Each with its default.
    parameters: Option<Vec<(Rc<str>, Vec<Token>)>>,
    body: Vec<Token>,
}

struct Condition {
    place: Place,
    is_on: bool,
    was_on: bool,
}

#[derive(Default)]
pub struct Expanded {
    pub tokens: Vec<Token>,
    /// Where text first depends on the tool.
    pub hidden: Option<Place>,
    /// The longest unit of any `timescale`, in nanoseconds.
    pub longest_unit: f64,
}

#[derive(Default)]
struct Preprocessor {
    /// The next token is last.
    pending: Vec<Token>,
    macros: HashMap<Rc<str>, Rc<Macro>>,
    conditions: Vec<Condition>,
    expanded_tokens: usize,
    result: Expanded,
}

pub fn expand(request: &Request<'_>, view: &View) -> Result<Expanded, Error> {
    let mut state = Preprocessor::default();
    let own = view.macros.iter().map(|&name| (name, "1"));
    for (name, text) in own.chain(request.defines.iter().copied()) {
        let body = lex::tokens("--define", text)?;
        state.macros.insert(
            name.into(),
            Rc::new(Macro {
                parameters: None,
                body,
            }),
        );
    }
    for source in request.sources.iter().rev() {
        let tokens = lex::tokens(&source.name, &source.text)?;
        state.pending.extend(tokens.into_iter().rev());
    }
    let (mut marks, mut is_translated) = (Marks::default(), true);
    let mut closer: Option<String> = None;
    while let Some(token) = state.pending.pop() {
        if state.condition(&token)? || !state.conditions.iter().all(|one| one.is_on) {
            continue;
        }
        let says = |words: [&str; 2]| words.iter().any(|word| token.mentions(word));
        match token.kind {
            Kind::Directive => state.directive(&token, request)?,
            Kind::Note if says(["translate_off", "synthesis_off"]) => {
                if closer
                    .replace(spelling(&token).replace("_off", "_on"))
                    .is_some()
                {
                    return Err(token
                        .place
                        .refuse("this pragma is inside text that another hides"));
                }
                state.result.hidden.get_or_insert(token.place);
                is_translated = !view.obeys_pragmas;
            }
            // Each tool obeys only some spellings, so they agree on the end only if it is spelt alike.
            Kind::Note if says(["translate_on", "synthesis_on"]) => {
                if closer.take().is_some_and(|own| own != spelling(&token)) {
                    return Err(token
                        .place
                        .refuse("this pragma is not spelt like the one that it ends"));
                }
                is_translated = true;
            }
            _ if !is_translated => {}
            Kind::Note => {
                marks.full_case |= token.mentions("full_case");
                marks.parallel_case |= token.mentions("parallel_case");
                marks.round_boundary |= token.mentions("round_boundary");
            }
            _ => {
                let marks = std::mem::take(&mut marks);
                state.result.tokens.push(Token { marks, ..token });
            }
        }
    }
    match state.conditions.pop() {
        Some(open) => Err(open.place.refuse("this condition has no `endif")),
        None => Ok(state.result),
    }
}

fn spelling(pragma: &Token) -> String {
    pragma.text.replace(['/', '*', ' ', '\t', '\r'], "")
}

impl Preprocessor {
    fn word_after(&mut self, directive: &Token) -> Result<Rc<str>, Error> {
        let word = self.pending.pop_if(|token| token.kind == Kind::Word);
        let missing = || {
            directive
                .place
                .refuse(format_args!("{} needs a name", directive.text))
        };
        word.map(|token| token.text).ok_or_else(missing)
    }

    fn note_if_tools_differ(&mut self, name: &str, place: &Place) {
        if VIEWS.iter().any(|view| view.macros.contains(&name)) {
            self.result.hidden.get_or_insert_with(|| place.clone());
        }
    }

    /// Follows a conditional directive, if this is one.
    fn condition(&mut self, token: &Token) -> Result<bool, Error> {
        let holds = match &*token.text {
            "`ifdef" | "`ifndef" | "`elsif" => {
                let name = self.word_after(token)?;
                self.note_if_tools_differ(&name, &token.place);
                self.macros.contains_key(&name) != token.is("`ifndef")
            }
            "`else" | "`endif" => true,
            _ => return Ok(false),
        };
        let stray = || {
            token
                .place
                .refuse(format_args!("{} has no `ifdef", token.text))
        };
        let was_on =
            !token.text.starts_with("`if") && self.conditions.pop().ok_or_else(stray)?.was_on;
        if !token.is("`endif") {
            self.conditions.push(Condition {
                place: token.place.clone(),
                is_on: holds && !was_on,
                was_on: holds || was_on,
            });
        }
        Ok(true)
    }

    fn directive(&mut self, token: &Token, request: &Request<'_>) -> Result<(), Error> {
        match &token.text[1..] {
            "define" => self.define(token)?,
            "undef" => {
                let name = self.word_after(token)?;
                self.macros.remove(&name);
            }
            "include" => self.include(token, request)?,
            "timescale" => self.timescale(),
            "default_nettype" if matches!(&*self.word_after(token)?, "none" | "wire") => {}
            "resetall" | "celldefine" | "endcelldefine" => {}
            "__LINE__" => self.insert(lex::tokens("", &token.place.line.to_string())?, token)?,
            "__FILE__" => {
                self.insert(lex::tokens("", &format!("{:?}", token.place.file))?, token)?
            }
            name => {
                self.note_if_tools_differ(name, &token.place);
                let unknown = || {
                    token.place.refuse(format_args!(
                        "`{name} is neither a defined macro nor a directive that keyproof reads"
                    ))
                };
                let found = self.macros.get(name).cloned().ok_or_else(unknown)?;
                self.call(&found, token)?;
            }
        }
        Ok(())
    }

    fn timescale(&mut self) {
        let belongs = |token: &mut Token| {
            token.kind == Kind::Number || token.is("/") || TIME_UNITS.contains(&&*token.text)
        };
        let words = std::iter::from_fn(|| self.pending.pop_if(belongs));
        let text: String = words.map(|token| token.text.to_string()).collect();
        let unit = text.split('/').next().unwrap_or_default();
        let name = unit.trim_start_matches(|c: char| c.is_ascii_digit());
        let count: f64 = unit[..unit.len() - name.len()].parse().unwrap_or(100.0);
        let step = TIME_UNITS.iter().position(|one| *one == name).unwrap_or(0);
        let nanoseconds = count * 1e9 / 1e3f64.powi(step as i32);
        self.result.longest_unit = self.result.longest_unit.max(nanoseconds);
    }

    fn define(&mut self, directive: &Token) -> Result<(), Error> {
        let name = self.word_after(directive)?;
        let mut defined = Macro::default();
        if self
            .pending
            .last()
            .is_some_and(|next| next.is("(") && !next.follows_space)
        {
            let named = |tokens: Vec<Token>| {
                let default = tokens.get(2..).unwrap_or_default().to_vec();
                Some((tokens.first()?.text.clone(), default))
            };
            defined.parameters = Some(
                self.arguments(directive)?
                    .into_iter()
                    .filter_map(named)
                    .collect(),
            );
        }
        defined.body =
            std::iter::from_fn(|| self.pending.pop_if(|next| !next.starts_line)).collect();
        self.macros.insert(name, Rc::new(defined));
        Ok(())
    }

    fn arguments(&mut self, call: &Token) -> Result<Vec<Vec<Token>>, Error> {
        let missing = || {
            call.place
                .refuse(format_args!("{} lacks a bracket", call.text))
        };
        self.pending
            .pop_if(|token| token.is("("))
            .ok_or_else(missing)?;
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.pending.pop().ok_or_else(missing)?;
            if depth == 0 && (token.is(",") || token.is(")")) {
                arguments.push(std::mem::take(&mut current));
                if token.is(")") {
                    return Ok(arguments);
                }
            } else {
                depth += super::nesting(&token);
                current.push(token);
            }
        }
    }

    fn call(&mut self, called: &Macro, call: &Token) -> Result<(), Error> {
        let (parameters, arguments) = match &called.parameters {
            Some(parameters) => (&parameters[..], self.arguments(call)?),
            None => (&[][..], Vec::new()),
        };
        let (mut tokens, mut pastes) = (Vec::<Token>::new(), false);
        for token in &called.body {
            if token.is("``") {
                pastes = true;
                continue;
            }
            let mut pieces = match parameters.iter().position(|(name, _)| token.is(name)) {
                Some(index) => {
                    let given = arguments.get(index).filter(|given| !given.is_empty());
                    given.unwrap_or(&parameters[index].1).clone()
                }
                None => vec![token.clone()],
            };
            if let Some(first) = pieces.first_mut() {
                first.follows_space = token.follows_space;
                if let Some(last) = tokens.pop_if(|_| pastes) {
                    let joined = lex::tokens("", &format!("{}{}", last.text, first.text))?;
                    pieces.splice(..1, joined);
                }
            }
            pastes = false;
            tokens.extend(pieces);
        }
        self.insert(tokens, call)
    }

    /// Puts a macro's tokens in the place of its call.
    fn insert(&mut self, mut tokens: Vec<Token>, call: &Token) -> Result<(), Error> {
        for token in &mut tokens {
            (token.place, token.starts_line) = (call.place.clone(), false);
        }
        self.push(tokens, call)
    }

    fn push(&mut self, tokens: Vec<Token>, cause: &Token) -> Result<(), Error> {
        self.expanded_tokens += tokens.len();
        if self.expanded_tokens > MAX_EXPANDED_TOKENS {
            return Err(cause.place.refuse(format_args!(
                "macros and includes add over {MAX_EXPANDED_TOKENS} words; does one use itself?"
            )));
        }
        self.pending.extend(tokens.into_iter().rev());
        Ok(())
    }

    fn include(&mut self, directive: &Token, request: &Request<'_>) -> Result<(), Error> {
        let place = &directive.place;
        while let Some(name) = self.pending.pop_if(|token| token.kind == Kind::Directive) {
            let found = self
                .macros
                .get(&name.text[1..])
                .cloned()
                .unwrap_or_default();
            self.call(&found, &name)?;
        }
        let quoted = self.pending.pop_if(|token| token.kind == Kind::Text);
        let quoted = quoted
            .ok_or_else(|| place.refuse("`include needs a name in quotes"))?
            .text;
        let folders = request.includes.iter().map(|folder| &**folder);
        let folders = [request.folder]
            .into_iter()
            .chain(folders)
            .chain(Path::new(&*place.file).parent());
        let is_usable = |file: fs::Metadata| file.is_file() && file.len() <= MAX_INCLUDE_BYTES;
        let path = folders
            .map(|folder| folder.join(&quoted[1..quoted.len() - 1]))
            .find(|path| fs::metadata(path).is_ok_and(is_usable))
            .ok_or_else(|| {
                place.refuse(format_args!("the included file {quoted} was not found"))
            })?;
        let bytes =
            fs::read(&path).map_err(|cause| place.refuse(format_args!("{quoted}: {cause}")))?;
        let tokens = lex::tokens(&path.to_string_lossy(), &String::from_utf8_lossy(&bytes))?;
        self.push(tokens, directive)
    }
}

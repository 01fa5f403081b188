//! Expressions. Their shape is Yosys's to check; their words are checked here.

use std::rc::Rc;

use super::lex::Kind;
use super::{Parser, nesting};
use crate::hdl::Error;

const OPERATORS: &str = "+ - * / % ** ! ~ & | ^ ~& ~| ~^ ^~ && || == != === !== < <= > >= << >> <<< \
                         >>> ? : +: -: :: , ' .*";
const FUNCTIONS: &str = "$signed $unsigned $clog2 $bits $size $left $right $low $high $countones \
                         $onehot $onehot0 $rtoi $itor $ceil $floor $ln $log10 $pow $sqrt";
/// An index is written out many times, so one array read inside another grows fast.
const MAX_INDEX_BYTES: usize = 1 << 18;

pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|one| one == word)
}

impl Parser {
    /// Copies up to one of `ends` that is outside all brackets, or to a closing bracket.
    pub(super) fn expression(&mut self, ends: &[&str]) -> Result<(), Error> {
        let mut open_questions = 0;
        loop {
            let token = self.ahead(0).ok_or_else(|| self.unexpected())?;
            let (kind, text) = (token.kind, token.text.clone());
            let is_answer = open_questions > 0 && &*text == ":";
            if nesting(token) < 0 || (ends.contains(&&*text) && !is_answer) {
                return Ok(());
            }
            open_questions += i32::from(&*text == "?") - i32::from(is_answer);
            match kind {
                Kind::Word => drop(self.path()?),
                _ if nesting(token) > 0 => self.group()?,
                // A port, a parameter or a field, by name.
                _ if &*text == "." => {
                    self.copy()?;
                    let name = self.name()?;
                    if !self.sees(0, "(") {
                        self.uses.read.insert(name);
                    }
                }
                Kind::Number => {
                    self.checked.has_dont_cares |= text.contains(['x', 'X']);
                    self.copy()?;
                }
                Kind::Text => drop(self.copy()?),
                Kind::System if is_among(FUNCTIONS, &text) => drop(self.copy()?),
                Kind::Symbol if is_among(OPERATORS, &text) => drop(self.copy()?),
                _ => return Err(self.unexpected()),
            }
        }
    }

    /// A bracket, and what is in it.
    pub(super) fn group(&mut self) -> Result<(), Error> {
        if self.ahead(0).is_none_or(|token| nesting(token) <= 0) {
            return Err(self.unexpected());
        }
        self.copy()?;
        self.nested(|parser| parser.expression(&[]))?;
        self.copy().map(drop)
    }

    /// A name with its indices and fields. Returns the names between the dots.
    pub(super) fn path(&mut self) -> Result<Vec<Rc<str>>, Error> {
        let mut names: Vec<Rc<str>> = Vec::new();
        loop {
            let name = self.name()?;
            let counter = self.loops.iter().find(|(counter, _)| *counter == name);
            if let Some((_, Some(top))) = counter.filter(|_| !self.sees(0, "[")) {
                self.add(format!("[{top} : 0]"));
            }
            let shape = self.scope.shapes.get(&name).cloned().unwrap_or_default();
            let (mut bounds, is_nested) = (shape.bounds(), shape.bounds().count() > 1);
            while self.accept("[")? {
                let start = self.output.len();
                self.nested(|parser| parser.expression(&[":", "+:", "-:"]))?;
                let is_number = self.output[start..]
                    .iter()
                    .all(|token| token.kind == Kind::Number);
                let head = names.first();
                if !is_number && head.is_some_and(|head| self.scope.shapes.contains_key(head)) {
                    return Err(self
                        .place
                        .refuse("a member of a struct takes only a number as its index"));
                }
                if let Some(bounds) = bounds.next().filter(|_| is_nested || !is_number) {
                    match &*self.peek() {
                        "]" => self.keep_inside(start, bounds, &shape.outside)?,
                        ":" => {}
                        _ => return Err(self.unexpected()),
                    }
                }
                self.nested(|parser| parser.expression(&[]))?;
                self.expect("]")?;
            }
            names.push(name);
            if !self.accept(".")? {
                break;
            }
        }
        if names.len() > 1 {
            self.scope.paths.push((self.place.clone(), names.clone()));
        }
        self.uses.read.extend(names.iter().cloned());
        Ok(names)
    }

    /// Yosys may cut an index down to the bits that its array needs, so that it wraps round where a
    /// simulator has X. This makes the index that was just copied X instead.
    fn keep_inside(
        &mut self,
        start: usize,
        [left, right]: &[String; 2],
        outside: &str,
    ) -> Result<(), Error> {
        let index = self.written(start);
        if index.len() > MAX_INDEX_BYTES {
            return Err(self
                .place
                .refuse("this index is too deeply nested; give a part of it a name"));
        }
        // Icarus Verilog works out an array's index without overflow, and Yosys as the standard says.
        let has_arithmetic = self.output[start..]
            .iter()
            .any(|token| is_among("+ - * ** << <<<", &token.text));
        let overflows = match has_arithmetic {
            true => format!("({index}) + 0 != $unsigned({index})"),
            false => "1'b0".into(),
        };
        self.output.truncate(start);
        let size = format!("$signed({{1'b0, $unsigned({index})}})");
        // The second arm decides whether the first is read with its sign.
        let is_negative = format!("(1'b1 ? 1'sb1 : ({index})) < 0 && $signed({index}) < 0");
        self.add(format!(
            "({size} > ({left}) && {size} > ({right})) || ({size} < ({left}) && {size} < ({right})) \
             || ({is_negative}) || ({overflows}) ? {outside} : $unsigned({index})"
        ));
        Ok(())
    }

    pub(super) fn skip_delay(&mut self) -> Result<(), Error> {
        self.skip()?;
        self.skip_group()
    }
}

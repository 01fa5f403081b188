//! Declarations, and the shapes that they give to names.

use std::rc::Rc;

use super::expressions::is_among;
use super::lex::Kind;
use super::{OUTSIDE, Parser, nesting};
use crate::hdl::Error;

const NETS: &str = "wire tri wand wor supply0 supply1";
const VARIABLES: &str = "reg integer logic bit byte shortint int longint var enum struct union";
const CONSTANTS: &str = "parameter localparam genvar";
const OTHER_DECLARATIONS: &str = "input output typedef automatic";

/// What a declaration says of a name's size. Bounds are the text of constants, left and then right.
#[derive(Default)]
pub struct Shape {
    /// The dimensions after the name, and those before it.
    pub unpacked: Vec<[String; 2]>,
    pub packed: Vec<[String; 2]>,
    pub is_integer: bool,
    is_signed: bool,
    /// What an index outside the bounds becomes.
    pub outside: String,
}

impl Shape {
    /// The bounds that Yosys may not keep an index within, in the order of the indices.
    pub fn bounds(&self) -> impl Iterator<Item = &[String; 2]> {
        let packed = self.packed.iter().filter(|_| self.packed.len() > 1);
        self.unpacked.iter().chain(packed)
    }

    /// The left bound, if this is an unsigned vector down to bit 0.
    pub fn top_bit(&self) -> Option<String> {
        match &self.packed[..] {
            [[left, right]] if right.trim() == "0" && !self.is_signed => Some(left.clone()),
            _ => None,
        }
    }
}

impl Parser {
    /// Whether a declaration comes next. In Verilog-2005, `byte[0] = 1` is not one.
    pub(super) fn sees_declaration(&self) -> bool {
        let first = self.peek();
        let is_type = [NETS, VARIABLES, CONSTANTS, OTHER_DECLARATIONS]
            .iter()
            .any(|list| is_among(list, &first))
            || self.scope.types.contains(&first);
        let in_package = self.sees(1, "::");
        let (mut distance, mut depth) = (if in_package { 3 } else { 1 }, 0);
        while let Some(token) = self
            .ahead(distance)
            .filter(|token| depth > 0 || token.is("["))
        {
            (distance, depth) = (distance + 1, depth + nesting(token));
        }
        let is_named = self.sees_kind(distance, Kind::Word)
            || self.sees(distance, "{")
            || self.sees(distance, "#");
        (is_type || in_package) && is_named
    }

    /// Declarations with commas between, up to a semicolon or a closing bracket. Those of `items`
    /// may be followed by more items.
    pub(super) fn declarations(&mut self, are_items: bool) -> Result<(), Error> {
        let (mut keywords, mut packed, mut wires) = (Vec::new(), Vec::new(), Vec::new());
        while !self.sees(0, ")") {
            let (mut words, mut before, mut dimensions) = (Vec::new(), Vec::new(), Vec::new());
            loop {
                match &*self.peek() {
                    "[" => dimensions.push(self.bounds()?),
                    "{" => self.members()?,
                    "::" => drop(self.copy()?),
                    "#" if self.waits_to_settle => self.skip_delay()?,
                    "real" if words.iter().any(|word: &Rc<str>| is_among(CONSTANTS, word)) => {
                        words.push(self.copy()?);
                    }
                    "inout" | "ref" | "real" | "interface" => return Err(self.unexpected()),
                    _ if self.sees_kind(0, Kind::Word) => {
                        words.push(self.copy()?);
                        before.append(&mut dimensions);
                    }
                    _ => break,
                }
            }
            let name = words.pop().ok_or_else(|| self.unexpected())?;
            if !words.is_empty() {
                (keywords, packed) = (words, before);
            }
            let is = |list| keywords.iter().any(|word| is_among(list, word));
            let is_constant = is(CONSTANTS);
            self.uses.declared.insert(name.clone());
            self.scope
                .declare(&name, is_constant, is("input"), is("typedef"));
            let mut shape = Shape {
                unpacked: dimensions,
                packed: packed.clone(),
                is_integer: is("integer int genvar") && !is("unsigned"),
                is_signed: is("signed"),
                outside: "1'bx".into(),
            };
            if is("integer int") && is("unsigned") {
                shape.packed.push(["31".into(), "0".into()]);
            }
            let named_type = keywords
                .last()
                .filter(|word| self.scope.types.contains(*word));
            if let Some(inner) = named_type.and_then(|word| self.scope.shapes.get(word)) {
                shape.unpacked.extend_from_slice(&inner.unpacked);
                shape.packed.extend_from_slice(&inner.packed);
                shape.is_signed |= inner.is_signed;
            }
            if are_items && !is_constant && !is("typedef") && shape.bounds().next().is_some() {
                shape.outside = format!("\\{name}{OUTSIDE} ");
                wires.push(format!("wire {};", shape.outside));
            }
            self.scope.shapes.insert(name.clone(), shape.into());
            if self.accept("=")? {
                self.first_value(name, is(NETS), is_constant || !are_items)?;
            }
            if !self.accept(",")? {
                break;
            }
        }
        if self.accept(";")? {
            wires.into_iter().for_each(|wire| self.add(wire));
        }
        Ok(())
    }

    /// After `=` in a declaration, a net follows an expression, and a variable only starts as one.
    fn first_value(&mut self, name: Rc<str>, is_net: bool, is_plain: bool) -> Result<(), Error> {
        if is_plain {
            return self.expression(&[",", ";"]);
        }
        let mut uses = self.using(|parser| parser.expression(&[",", ";"]))?;
        uses.blocking.insert(name);
        let list = if is_net {
            &mut self.scope.continuous
        } else {
            &mut self.scope.initials
        };
        list.push(uses);
        Ok(())
    }

    /// `[LEFT:RIGHT]` or `[COUNT]`.
    fn bounds(&mut self) -> Result<[String; 2], Error> {
        let bound = |parser: &mut Self| {
            let start = parser.output.len();
            parser.expression(&[":"]).map(|()| parser.written(start))
        };
        self.expect("[")?;
        let left = bound(self)?;
        let bounds = match self.accept(":")? {
            true => [left, bound(self)?],
            false => ["0".into(), format!("({left}) - 1")],
        };
        self.expect("]").map(|()| bounds)
    }

    /// The body of an `enum`, a `struct` or a `union`.
    fn members(&mut self) -> Result<(), Error> {
        self.expect("{")?;
        while !self.accept("}")? {
            if !self.accept("=")? && !self.accept(";")? {
                match self.sees(0, "{") {
                    true => self.nested(Self::members)?,
                    false if self.sees(0, ")") || self.sees(0, "]") => {
                        return Err(self.unexpected());
                    }
                    false => self.expression(&["=", ";", "{"])?,
                }
            }
        }
        Ok(())
    }
}

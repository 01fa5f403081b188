//! Reads halo2's "pinned" text of a constraint system.
//!
//! halo2 shows its gates and lookups in no other way. It hashes this same text into a verifying
//! key, and so keeps it stable.

use std::iter::Peekable;

use num_bigint::BigUint;

use super::{Column, Expression};
use crate::audit::field::Field;

/// A value as `Debug` writes it: `label: name(parts)`, with any kind of bracket.
#[derive(Default)]
pub struct Item<'a> {
    label: &'a str,
    name: &'a str,
    pub parts: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_mark = |c: char| ":,()[]{}".contains(c);
        let pieces = text.split_inclusive(is_mark).flat_map(|piece| {
            let (word, mark) = piece.split_at(piece.trim_end_matches(is_mark).len());
            [word.trim(), mark]
        });
        let mut tokens = pieces.filter(|token| !token.is_empty()).peekable();
        Self::read(&mut tokens).filter(|_| tokens.next().is_none())
    }

    fn read(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<Self> {
        let is_word = |token: &&str| !":,()[]{}".contains(token);
        let mut item = Self {
            name: tokens.next_if(is_word).unwrap_or_default(),
            ..Self::default()
        };
        if tokens.next_if_eq(&":").is_some() {
            let label = item.name;
            return Self::read(tokens).map(|value| Self { label, ..value });
        }
        if tokens.next_if(|token| "([{".contains(token)).is_none() {
            return (!item.name.is_empty()).then_some(item);
        }
        while tokens.next_if(|token| ")]}".contains(token)).is_none() {
            item.parts.push(Self::read(tokens)?);
            tokens.next_if_eq(&",");
        }
        Some(item)
    }

    pub fn get(&self, label: &str) -> Option<&Self> {
        self.parts.iter().find(|part| part.label == label)
    }

    pub fn number(&self, label: &str) -> Option<usize> {
        self.get(label)?.name.parse().ok()
    }

    /// Reads a `Column`.
    pub fn column(&self) -> Option<Column> {
        column(self.get("column_type")?.name, self.number("index")?)
    }

    /// Reads an `Expression` that has no selector.
    pub fn expression(&self, field: &Field) -> Option<Expression> {
        let part = |index: usize| self.parts.get(index)?.expression(field);
        let both = || Some(Box::new([part(0)?, part(1)?]));
        match self.name {
            "Constant" => part(0),
            "Sum" => both().map(Expression::Sum),
            "Product" | "Scaled" => both().map(Expression::Product),
            "Negated" => {
                let minus_one = Expression::Constant(field.neg(field.one));
                Some(Expression::Product(Box::new([minus_one, part(0)?])))
            }
            "Advice" | "Fixed" | "Instance" => {
                let rotation = self.get("rotation")?.parts.first()?.name.parse().ok()?;
                let column = column(self.name, self.number("column_index")?)?;
                Some(Expression::Query(column, rotation))
            }
            number => {
                let number = BigUint::parse_bytes(number.strip_prefix("0x")?.as_bytes(), 16)?;
                let element = field.decode(&number.to_bytes_le());
                element.map(Expression::Constant)
            }
        }
    }
}

fn column(kind: &str, index: usize) -> Option<Column> {
    match (kind, index) {
        ("Advice", _) => Some(Column::Advice(index)),
        ("Fixed", _) => Some(Column::Fixed(index)),
        ("Instance", 0) => Some(Column::Instance),
        _ => None,
    }
}

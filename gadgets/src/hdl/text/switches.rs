//! `case`, in a block, in a function, or among a module's items.
//!
//! When Yosys works out a constant, it compares labels with `==`, which knows no wildcard and never
//! matches an X. The guards here keep it from doing so.

use super::expressions::is_among;
use super::statements::{Body, Context};
use super::{FULL, PARALLEL, Parser, VARYING, WILDCARDS};
use crate::hdl::Error;

fn wildcard_guard() -> String {
    format!("begin if ({VARYING} ) ;")
}

/// The text in which Yosys is free to work out a function that has wildcards.
pub fn without_wildcard_guards(text: &str) -> String {
    text.replace(&wildcard_guard(), "begin")
}

impl Parser {
    /// A claim that the labels are full or parallel changes what synthesis builds, and not what a
    /// simulator does. It becomes an attribute that makes the result X wherever the claim is false.
    pub(super) fn case(&mut self, context: Option<Context>, body: Body<'_>) -> Result<(), Error> {
        let first = self.ahead(0).ok_or_else(|| self.unexpected())?.clone();
        let mut is_full = first.marks.full_case || first.is("unique") || first.is("priority");
        let mut is_parallel = first.marks.parallel_case || first.text.starts_with("unique");
        if !first.text.starts_with("case") {
            let next = self.ahead(1);
            if !next.is_some_and(|next| is_among("case casez casex", &next.text)) {
                return Err(self.unexpected());
            }
            self.skip()?;
        }
        let start = self.output.len();
        let has_wildcards = &*self.copy()? != "case";
        self.group()?;
        let selector = self.written(start + 1);
        let is_unknown = format!("(^{selector}) === 1'bx");
        if context.is_none() {
            self.insert(start + 1, format!("({is_unknown} ? $signed({VARYING} ) :"));
            self.add(")");
        }
        let marks = self.ahead(0).map(|token| token.marks).unwrap_or_default();
        is_full |= marks.full_case;
        is_parallel |= marks.parallel_case;
        while !self.accept("endcase")? {
            if self.accept("default")? {
                is_full = false;
                self.accept(":")?;
            } else {
                let has_dont_cares = self.checked.has_dont_cares;
                self.expression(&[":"])?;
                self.checked.has_dont_cares = has_dont_cares;
                self.expect(":")?;
            }
            self.nested(body)?;
        }
        let in_routine = context == Some(Context::Routine);
        let notes = [
            (is_full, FULL),
            (is_parallel, PARALLEL),
            (in_routine && has_wildcards, WILDCARDS),
        ];
        for (_, note) in notes.iter().filter(|(holds, _)| *holds) {
            self.insert(start, format!("(* {note} *)"));
        }
        if in_routine {
            if has_wildcards {
                self.checked.wildcards.get_or_insert(first.place);
                self.insert(start, wildcard_guard());
            } else {
                self.insert(start, format!("begin if ({is_unknown}) if ({VARYING} ) ;"));
            }
            self.add("end");
        }
        Ok(())
    }
}

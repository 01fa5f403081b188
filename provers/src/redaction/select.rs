//! Finds the bytes that are wanted, before anything is struck from them.

use std::collections::{BTreeMap, BTreeSet};

use super::names::in_sorted_order;
use super::ranges::{self, Ranges};
use super::strike::Striker;
use super::text::{Hidden, Occurrences, QuoteFinder};
use super::{Selected, Selection, Warning};
use crate::files::sealed::{Body, Directory, Part, Unlocked};
use crate::{Error, Progress};

/// What is wanted of one member.
#[derive(Default)]
pub(super) struct Wanted<'a> {
    pub(super) content: Ranges,
    pub(super) as_is: bool,
    whole: bool,
    quotes: Vec<&'a str>,
}

impl Unlocked<'_> {
    /// Finds the bytes that a selection shows, or says why it would not be safe to show them.
    ///
    /// It passes over the body once for the names, once more if there are quotations, and once
    /// more to hide or to pad.
    pub fn select(
        &self,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<Selected, Error> {
        let hidden = selection.check()?;
        let names = self.names(progress)?;
        let directory = Directory::new(&names);
        let mut wanted = self.wanted(selection, &directory)?;
        let narrowed = |w: &Wanted| w.whole && !(w.quotes.is_empty() && w.content.is_empty());
        let narrowed = wanted.iter().filter(|(_, wanted)| narrowed(wanted));
        let mut warnings: BTreeSet<_> = narrowed.map(|(&m, _)| Warning::ShownWhole(m)).collect();
        self.find_quotes(&mut wanted, &names, progress)?;
        for (&member, wanted) in &mut wanted {
            wanted.content = match wanted.whole {
                true => ranges::all(self.file.header.members[member].content),
                false => ranges::union(std::mem::take(&mut wanted.content)),
            };
        }
        let mut striker = Striker {
            unlocked: self,
            selection,
            hidden: &hidden,
            names: &names,
            matches: vec![0; selection.hidden.len()],
            warnings: &mut warnings,
            unfinished: false,
        };
        let members = striker.strike(&wanted, &directory, progress)?;
        let (matches, unfinished) = (striker.matches, striker.unfinished);
        if let Some(text) = matches.iter().position(|&count| count == 0 && !unfinished) {
            return Err(Error::Usage(format!(
                "hidden text {}, \"{}\", matches nothing in the selected members or their names; \
                 check its spelling",
                text + 1,
                selection.hidden[text]
            )));
        }
        let named = members.iter().map(|shown| ranges::bytes(&shown.name));
        let (named, all) = (named.sum(), names.iter().map(|name| name.len() as u64));
        if (1..all.sum()).contains(&named) && names.len() > 1 && in_sorted_order(&names) {
            warnings.insert(Warning::SortedNames);
        }
        Ok(Selected {
            identity: self.file.identity(),
            members,
            unfinished,
            matches,
            warnings: warnings.into_iter().collect(),
        })
    }

    fn wanted<'a>(
        &self,
        selection: &'a Selection,
        directory: &Directory,
    ) -> Result<BTreeMap<usize, Wanted<'a>>, Error> {
        let mut wanted = BTreeMap::<usize, Wanted>::new();
        for name in &selection.whole {
            for member in directory.members(name)? {
                wanted.entry(member).or_default().whole = true;
            }
        }
        for (name, text) in &selection.quotes {
            let entry = wanted.entry(directory.member(name)?).or_default();
            entry.quotes.push(text);
        }
        for (name, range) in &selection.ranges {
            let member = directory.member(name)?;
            let length = self.file.header.members[member].content;
            if range.is_empty() || range.end > length {
                return Err(Error::Usage(format!(
                    "the range {range:?} is empty or past the end of {name}, which has {length} bytes"
                )));
            }
            let entry = wanted.entry(member).or_default();
            entry.content.push(range.clone());
        }
        for name in &selection.as_is {
            let mut members = directory.members(name)?;
            members.retain(|member| wanted.contains_key(member));
            if members.is_empty() {
                return Err(Error::Usage(format!(
                    "--as-is selects nothing by itself: to show {name}, also list it"
                )));
            }
            for member in members {
                wanted.entry(member).or_default().as_is = true;
            }
        }
        Ok(wanted)
    }

    fn find_quotes(
        &self,
        wanted: &mut BTreeMap<usize, Wanted>,
        names: &[Vec<u8>],
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        if wanted.values().all(|wanted| wanted.quotes.is_empty()) {
            return Ok(());
        }
        let mut body = Body::open(self.file, "finding quotations", progress)?;
        let mut refusal = None;
        for (&member, wanted) in wanted.iter_mut().filter(|(_, w)| !w.quotes.is_empty()) {
            let mut finder = QuoteFinder::new(&wanted.quotes);
            let stream = self.file.stream(member, Part::Content)?;
            body.decrypt(&stream, &self.member_cipher(member)?, |piece| {
                finder.push(piece);
                Ok(())
            })?;
            for (quote, found) in wanted.quotes.iter().zip(finder.finish()) {
                if found.count != 1 && refusal.is_none() {
                    refusal = Some(not_once(quote, &names[member], &found, names));
                }
                wanted.content.extend(found.places);
            }
        }
        body.finish()?;
        refusal.map_or(Ok(()), Err)
    }
}

fn not_once(quote: &str, name: &[u8], found: &Occurrences, names: &[Vec<u8>]) -> Error {
    let has_version = names.contains(&[name, b".txt"].concat());
    let name = String::from_utf8_lossy(name);
    let places: Vec<_> = found.places.iter().map(|at| format!("{at:?}")).collect();
    let more = if found.count > places.len() as u64 {
        " and more"
    } else {
        ""
    };
    Error::Usage(match found.count {
        0 if has_version => {
            format!("the quotation \"{quote:.60}\" is not found in {name}; try {name}.txt")
        }
        0 => format!("the quotation \"{quote:.60}\" is not found in {name}"),
        count => format!(
            "the quotation \"{quote:.60}\" occurs {count} times in {name}, at {}{more}; quote more \
             of it, or choose with --range",
            places.join(", ")
        ),
    })
}

impl Selection {
    /// Refuses what is wrong whatever the file holds, and prepares the search.
    fn check(&self) -> Result<Hidden, Error> {
        let refuse = |why: &str| Err(Error::Usage(why.into()));
        if self.pad == Some(0) {
            return refuse("--pad must be at least 1");
        }
        if self.quotes.iter().any(|(_, text)| text.is_empty()) {
            return refuse("a quotation is empty");
        }
        let garbled = |text: &String| text.contains(['\0', char::REPLACEMENT_CHARACTER]);
        if let Some(text) = self.hidden.iter().position(garbled) {
            return refuse(&format!("hidden text {} is not valid UTF-8 text", text + 1));
        }
        Hidden::new(&self.hidden)
            .map_err(|text| Error::Usage(format!("hidden text {} is empty", text + 1)))
    }
}

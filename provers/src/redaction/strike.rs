//! Strikes the hidden texts from what is wanted, and refuses a member that they could survive in.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::ranges::{self, Ranges};
use super::select::Wanted;
use super::text::{Doubt, Encoding, Findings, Hidden, Scanner};
use super::{Selection, Warning};
use crate::files::range::MAX_EXCERPT_BYTES;
use crate::files::sealed::{Body, Directory, Part, Shown, Unlocked};
use crate::{Error, Progress};

/// More than this of one member can be proved by its key alone, so its first gap ends the search.
const MOST_REDACTED_BYTES: u64 = 2 * MAX_EXCERPT_BYTES as u64;
/// How many refused members a message names.
const MOST_NAMED: usize = 5;

pub(super) struct Striker<'a> {
    pub(super) unlocked: &'a Unlocked<'a>,
    pub(super) selection: &'a Selection,
    pub(super) hidden: &'a Hidden,
    pub(super) names: &'a [Vec<u8>],
    pub(super) matches: Vec<u64>,
    pub(super) warnings: &'a mut BTreeSet<Warning>,
    pub(super) unfinished: bool,
}

impl Striker<'_> {
    /// What is shown of each member.
    pub(super) fn strike(
        &mut self,
        wanted: &BTreeMap<usize, Wanted>,
        directory: &Directory,
        progress: &dyn Progress,
    ) -> Result<Vec<Shown>, Error> {
        let hides = !self.selection.hidden.is_empty();
        let (file, unwanted) = (self.unlocked.file, Wanted::default());
        // A text version is searched even if it is not shown, as it tells what its original holds.
        let versions: BTreeMap<usize, usize> = (wanted.keys().filter(|_| hides))
            .filter_map(|&original| Some((original, directory.text_version(original)?)))
            .collect();
        let visited: BTreeSet<_> = wanted.keys().chain(versions.values()).collect();
        let reads = hides || self.selection.pad.is_some();
        let open = || Body::open(file, "searching", progress);
        let mut body = reads.then(open).transpose()?;
        let (mut members, mut refused, mut counts) = (Vec::new(), Vec::new(), BTreeMap::new());
        for &member in visited {
            let asked = wanted.get(&member);
            let name = asked
                .map(|_| self.shown_of_name(member))
                .unwrap_or_default();
            let is_named = ranges::bytes(&name) == self.names[member].len() as u64;
            let (found, kept) = match &mut body {
                Some(body) => self.scan(body, member, asked.unwrap_or(&unwanted), is_named)?,
                None => Default::default(),
            };
            if !versions.is_empty() {
                counts.insert(member, found.counts.clone());
            }
            let Some(asked) = asked else { continue };
            match found.doubt {
                Some(_) if asked.as_is => _ = self.warnings.insert(Warning::NotSearched(member)),
                Some(doubt) => refused.push((member, doubt)),
                None => {}
            }
            members.push(Shown {
                member,
                name,
                content: self.shown(member, Part::Content, &asked.content, found, &kept),
            });
        }
        body.map(Body::finish).transpose()?;
        if !refused.is_empty() {
            return Err(self.refusal(&refused, &versions));
        }
        for (original, version) in versions.into_iter().filter(|_| !self.unfinished) {
            if counts[&version]
                .iter()
                .zip(&counts[&original])
                .any(|(a, b)| a > b)
            {
                let name = String::from_utf8_lossy(&self.names[original]);
                return Err(Error::Usage(format!(
                    "{name} holds hidden text where it cannot be struck, as its text version shows, \
                     so not even --as-is discloses it; select {name}.txt in its place"
                )));
            }
        }
        Ok(members)
    }

    /// Searches all of a member, so that a match counts even if only its edge is wanted.
    fn scan(
        &mut self,
        body: &mut Body,
        member: usize,
        wanted: &Wanted,
        is_named: bool,
    ) -> Result<(Findings, Kept), Error> {
        let stream = self.unlocked.file.stream(member, Part::Content)?;
        let (hides, bytes) = (!self.matches.is_empty(), ranges::bytes(&wanted.content));
        let keeps = self.selection.pad.is_some() && bytes <= MOST_REDACTED_BYTES;
        let has_gap = !is_named || bytes < stream.length;
        let mut scanner = Scanner::new(self.hidden, &wanted.content, wanted.as_is);
        let mut kept = Kept::default();
        if hides || keeps && bytes < stream.length {
            body.decrypt(&stream, &self.unlocked.member_cipher(member)?, |piece| {
                let is_refused = !wanted.as_is && bytes > 0 && scanner.doubt().is_some();
                self.unfinished |= bytes > MOST_REDACTED_BYTES && (has_gap || scanner.has_struck());
                if hides && !is_refused && !self.unfinished {
                    scanner.push(piece);
                }
                if keeps {
                    kept.push(piece, &wanted.content);
                }
                Ok(())
            })?;
        }
        Ok((scanner.finish(), kept))
    }

    fn shown_of_name(&mut self, member: usize) -> Ranges {
        let name = &self.names[member];
        let length = name.len() as u64;
        let mut wanted = ranges::all(if self.selection.no_names { 0 } else { length });
        if self.matches.is_empty() {
            return wanted;
        }
        let (mut scanner, mut kept) = (Scanner::new(self.hidden, &wanted, false), Kept::default());
        scanner.push(name);
        kept.push(name, &wanted);
        let found = scanner.finish();
        if found.doubt.is_some() {
            wanted.clear();
        }
        self.shown(member, Part::Name, &wanted, found, &kept)
    }

    fn shown(
        &mut self,
        member: usize,
        part: Part,
        wanted: &Ranges,
        found: Findings,
        kept: &Kept,
    ) -> Ranges {
        let lengths = &self.unlocked.file.header.members[member];
        let length = if part == Part::Name {
            lengths.name
        } else {
            lengths.content
        };
        for (total, count) in self.matches.iter_mut().zip(found.counts) {
            *total += count;
        }
        let pad = self.selection.pad.unwrap_or(1);
        if pad == 1 && (!found.places.is_empty() || wanted.len() > 1) {
            self.warnings.insert(Warning::GapLengths);
        }
        let mut gaps = found.places;
        let unwanted = ranges::complement(wanted, length);
        gaps.extend_from_slice(&unwanted);
        gaps = ranges::union(gaps);
        if pad > 1 {
            let before = ranges::bytes(&gaps);
            gaps = ranges::pad(gaps, pad, length, |at| kept.splits_a_character(at));
            if !unwanted.is_empty() && ranges::bytes(&gaps) > before {
                self.warnings.insert(Warning::PassageCut(member));
            }
        }
        let lone = (found.words.iter()).filter(|(_, place)| !ranges::touches(&gaps, place));
        for &(text, ref place) in lone {
            let is_same = |known: &Warning| matches!(known, Warning::WordShown { text: own, .. } if *own == text);
            if !self
                .warnings
                .iter()
                .take_while(|known| **known < Warning::InsideWord(0))
                .any(is_same)
            {
                let offset = (part == Part::Content).then_some(place.start);
                self.warnings.insert(Warning::WordShown {
                    text,
                    member,
                    offset,
                });
            }
        }
        (self.warnings).extend(found.inside_words.into_iter().map(Warning::InsideWord));
        ranges::complement(&gaps, length)
    }

    fn refusal(&self, refused: &[(usize, Doubt)], versions: &BTreeMap<usize, usize>) -> Error {
        let describe = |(member, doubt): &(usize, Doubt)| {
            let name = String::from_utf8_lossy(&self.names[*member]);
            match versions.contains_key(member) {
                true => format!("{name} {doubt} (its text version is {name}.txt)"),
                false => format!("{name} {doubt}"),
            }
        };
        let mut reasons: Vec<_> = refused.iter().take(MOST_NAMED).map(describe).collect();
        if refused.len() > MOST_NAMED {
            reasons.push(format!("and so on for {} more", refused.len() - MOST_NAMED));
        }
        Error::Usage(format!(
            "--hide cannot see into every selected member: {}. Leave such a member out, select a \
             text version from `seal --with-text` in its place, or check it yourself and pass \
             --as-is NAME",
            reasons.join("; ")
        ))
    }
}

/// The wanted bytes of a stream, kept so that no padded gap ends inside a character.
#[derive(Default)]
struct Kept {
    encoding: Option<Encoding>,
    length: u64,
    /// Runs of them, by their offsets.
    runs: Vec<(u64, Vec<u8>)>,
}

impl Kept {
    fn push(&mut self, piece: &[u8], wanted: &[Range<u64>]) {
        self.encoding.get_or_insert_with(|| Encoding::of(piece));
        let (start, end) = (self.length, self.length + piece.len() as u64);
        let from = &wanted[wanted.partition_point(|range| range.end <= start)..];
        for range in from.iter().take_while(|range| range.start < end) {
            let [first, last] = [range.start.max(start), range.end.min(end)];
            let run = &piece[(first - start) as usize..(last - start) as usize];
            self.runs.push((first, run.to_vec()));
        }
        self.length = end;
    }

    fn splits_a_character(&self, at: u64) -> bool {
        let before = &self.runs[..self.runs.partition_point(|(start, _)| *start <= at)];
        let rest = (before.last()).and_then(|(start, run)| run.get((at - start) as usize..));
        (self.encoding.zip(rest)).is_some_and(|(encoding, rest)| encoding.continues(at, rest))
    }
}

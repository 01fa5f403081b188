//! Finds members by the names that a user types.

use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// The endings of the names that get a text version.
const CONVERTED: [&str; 4] = [".pdf", ".docx", ".odt", ".eml"];

/// The ending, in lower case, by which a member gets a text version.
pub(super) fn converted_ending(name: &[u8]) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    (CONVERTED.into_iter()).find(|ending| name.ends_with(ending.as_bytes()))
}

pub(crate) struct Directory<'a> {
    names: &'a [Vec<u8>],
    /// Each name in composed form, with its member's number, sorted.
    sorted: Vec<(String, usize)>,
}

fn composed(name: &str) -> String {
    name.nfc().collect()
}

impl<'a> Directory<'a> {
    pub(crate) fn new(names: &'a [Vec<u8>]) -> Self {
        let each = (names.iter()).map(|name| composed(&String::from_utf8_lossy(name)));
        let mut sorted: Vec<_> = each.zip(0..).collect();
        sorted.sort_unstable();
        Self { names, sorted }
    }

    fn from(&self, least: &str) -> &[(String, usize)] {
        &self.sorted[self.sorted.partition_point(|(name, _)| **name < *least)..]
    }

    /// The members with this very name or, failing that, with one that differs only in how its
    /// accents are encoded, or in a leading `./`.
    fn named(&self, wanted: &str) -> Vec<usize> {
        let alike = |wanted: &str| -> Vec<usize> {
            let key = composed(wanted);
            let same = self.from(&key).iter().take_while(|(name, _)| *name == key);
            same.map(|(_, member)| *member).collect()
        };
        let mut exact = alike(wanted);
        exact.retain(|&member| self.names[member] == wanted.as_bytes());
        match exact.is_empty() {
            true => alike(wanted.trim_start_matches("./")),
            false => exact,
        }
    }

    /// The only member with this name.
    pub(crate) fn member(&self, wanted: &str) -> Result<usize, Error> {
        let refusal = match self.named(wanted)[..] {
            [member] => return Ok(member),
            [first, second, ..] => format!("members {first} and {second} are both named {wanted}"),
            [] if !self.inside(wanted).is_empty() => {
                format!("{wanted} is a folder, and one member is needed here")
            }
            [] => {
                let ending = format!("/{wanted}");
                match self.sorted.iter().find(|(name, _)| name.ends_with(&ending)) {
                    Some((near, _)) => format!("no member is named {wanted}; did you mean {near}?"),
                    None => {
                        format!("no member is named {wanted}; `keyproof inspect --key` lists them")
                    }
                }
            }
        };
        Err(Error::Usage(refusal))
    }

    fn inside(&self, folder: &str) -> Vec<usize> {
        let prefix = composed(folder.trim_start_matches("./").trim_end_matches('/')) + "/";
        let is_inside = |(name, _): &&(String, usize)| prefix != "/" && name.starts_with(&prefix);
        let inside = self.from(&prefix).iter().take_while(is_inside);
        inside.map(|(_, member)| *member).collect()
    }

    /// The member with this name, or else all those in the folder of this name.
    pub(crate) fn members(&self, wanted: &str) -> Result<Vec<usize>, Error> {
        match self.inside(wanted) {
            inside if !inside.is_empty() && self.named(wanted).is_empty() => Ok(inside),
            _ => Ok(vec![self.member(wanted)?]),
        }
    }

    /// The member whose name says that it is this one's text version.
    pub(crate) fn text_version(&self, member: usize) -> Option<usize> {
        let name = str::from_utf8(&self.names[member]).ok()?;
        converted_ending(name.as_bytes())?;
        self.named(&format!("{name}.txt")).first().copied()
    }
}

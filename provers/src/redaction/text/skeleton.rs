//! A text without its accents and spacing, and the search for one such text in another.

use memchr::memmem::Finder;

use super::blocks::{Place, Text};
use super::characters::{Class, class, classify, is_unspaced};

/// What a skeleton keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// Letters and digits, in one case.
    Letters,
    /// Those, and punctuation and symbols.
    Signs,
    /// All those, each in its own case.
    Case,
}

/// What was dropped between two characters that were kept.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    Tight,
    /// Nothing that tells whether a word ends here.
    Unclear,
    Dash,
    Apart,
    Wrapped,
    Hyphenated,
}

impl Joint {
    fn after(self, class: Class) -> Self {
        match (self, class) {
            (Self::Wrapped | Self::Hyphenated, _) | (Self::Dash, Class::Space) => self,
            (Self::Unclear | Self::Dash, Class::LineBreak) => Self::Hyphenated,
            (_, Class::LineBreak) => Self::Wrapped,
            (Self::Tight, Class::Invisible) => Self::Unclear,
            (_, Class::Invisible | Class::Accent) => self,
            (Self::Tight | Self::Unclear | Self::Dash, Class::Dash) => Self::Dash,
            _ => Self::Apart,
        }
    }
}

/// How far a match's spacing is from what was asked for, the worst last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    Same,
    /// A line ends inside a word, with no hyphen.
    Wrapped,
    /// Two words are run together.
    Joined,
    /// A word has spaces or punctuation in it.
    Split,
}

pub(super) struct Match {
    pub(super) place: Place,
    pub(super) spacing: Spacing,
    /// Whether it begins where a word does, and ends where one does.
    pub(super) whole_words: bool,
}

pub(super) struct Needle {
    finder: Finder<'static>,
    joints: Vec<Joint>,
    /// How many characters it has.
    pub(super) length: usize,
}

impl Needle {
    pub(super) fn new(text: &str, keep: Keep) -> Self {
        let (mut skeleton, mut whole) = (Skeleton::new(keep), Text::default());
        whole.push(text.as_bytes(), Place { start: 0, end: 0 });
        skeleton.extend(&whole, false);
        Self {
            finder: Finder::new(&skeleton.bytes).into_owned(),
            length: String::from_utf8_lossy(&skeleton.bytes).chars().count(),
            joints: skeleton.joints,
        }
    }

    fn spacing(&self, found: &[Joint]) -> Spacing {
        let pairs = self.joints.iter().zip(found).skip(1);
        let each = pairs.map(|pair| match pair {
            (Joint::Tight, Joint::Wrapped) | (Joint::Wrapped, Joint::Tight) => Spacing::Wrapped,
            (Joint::Tight, Joint::Apart | Joint::Dash) => Spacing::Split,
            (Joint::Apart | Joint::Dash, Joint::Tight) => Spacing::Joined,
            _ => Spacing::Same,
        });
        each.max().unwrap_or(Spacing::Same)
    }
}

/// The end of a stream's skeleton. However much is dropped between two letters, it takes no room.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Skeleton {
    keep: Keep,
    bytes: Vec<u8>,
    /// For each byte, where it was and what came before it.
    places: Vec<Place>,
    joints: Vec<Joint>,
    /// What has come since the last byte.
    joint: Joint,
    /// A dash that has just come, after no letter. It is kept if it is a number's sign.
    minus: Option<Place>,
    /// The last character.
    previous: char,
    /// Matches that end within this many bytes have been reported.
    searched: usize,
}

impl Skeleton {
    pub(super) fn new(keep: Keep) -> Self {
        Self {
            keep,
            bytes: Vec::new(),
            places: Vec::new(),
            joints: Vec::new(),
            joint: Joint::Wrapped,
            minus: None,
            previous: ' ',
            searched: 0,
        }
    }

    /// Bytes that are not UTF-8 are read as Windows-1252. In a `binary` block no match crosses
    /// them or a control, or noise would spell every short name.
    pub(super) fn extend(&mut self, text: &Text, binary: bool) {
        let mut at = 0;
        for chunk in text.bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                let end = at + c.len_utf8();
                self.add(c, text.place(at..end), binary);
                at = end;
            }
            for &byte in chunk.invalid() {
                let c = match binary {
                    true => None,
                    false => encoding_rs::WINDOWS_1252.decode(&[byte]).0.chars().next(),
                };
                self.add(c.unwrap_or('\0'), text.places[at], binary);
                at += 1;
            }
        }
    }

    #[inline]
    fn add(&mut self, c: char, place: Place, binary: bool) {
        let keep_case = self.keep == Keep::Case;
        if let Some(place) = self.minus.take().filter(|_| c.is_ascii_digit()) {
            self.push('-', place, true);
        }
        // A word may end where the case rises or digits begin, as in LiWei84.
        let previous = std::mem::replace(&mut self.previous, c);
        let turns = previous.is_lowercase() && c.is_uppercase()
            || previous.is_ascii_digit() != c.is_ascii_digit() && c.is_alphanumeric();
        if turns && !keep_case && !binary && self.joint == Joint::Tight {
            self.joint = Joint::Unclear;
        }
        match c {
            'A'..='Z' if !keep_case => self.push_byte(c.to_ascii_lowercase() as u8, place),
            'a'..='z' | 'A'..='Z' | '0'..='9' => self.push_byte(c as u8, place),
            ' ' => self.joint = self.joint.after(Class::Space),
            '\0'..='\x7f' => self.add_class(class(c), place, binary),
            _ => classify(c, keep_case, &mut |c| self.add_class(c, place, binary)),
        }
    }

    fn add_class(&mut self, class: Class, place: Place, binary: bool) {
        let signs = self.keep != Keep::Letters;
        let in_margin = matches!(self.joint, Joint::Wrapped | Joint::Hyphenated);
        let touches = matches!(self.joint, Joint::Tight | Joint::Unclear | Joint::Dash);
        match class {
            Class::Letter(c) => self.push(c, place, is_unspaced(c)),
            Class::Sign('>') if in_margin => {}
            Class::Sign(c) if signs => self.push(c, place, true),
            Class::Dash if signs && !matches!(self.joint, Joint::Tight | Joint::Dash) => {
                self.minus = Some(place);
                self.joint = self.joint.after(class);
            }
            Class::Accent if touches => {
                if let Some(last) = self.places.last_mut() {
                    last.end = last.end.max(place.end);
                }
            }
            Class::Control if binary && self.bytes.last() != Some(&0) => {
                self.push('\0', place, true)
            }
            _ => self.joint = self.joint.after(class),
        }
    }

    /// The spacing on either side of a character that `stands_alone` means nothing.
    fn push(&mut self, c: char, place: Place, stands_alone: bool) {
        if stands_alone {
            self.joint = Joint::Unclear;
        }
        for byte in c.encode_utf8(&mut [0; 4]).bytes() {
            self.push_byte(byte, place);
        }
        if stands_alone {
            self.joint = Joint::Unclear;
        }
    }

    #[inline]
    fn push_byte(&mut self, byte: u8, place: Place) {
        self.bytes.push(byte);
        self.places.push(place);
        self.joints.push(self.joint);
        self.joint = Joint::Tight;
    }

    /// Reports each new match, overlapping ones too, and forgets what no later match can need.
    /// Until the `last` block a match waits for the next letter, as its accents may be yet to come.
    pub(super) fn search(
        &mut self,
        needles: &[Needle],
        last: bool,
        mut found: impl FnMut(usize, Match),
    ) {
        let limit = self.bytes.len().saturating_sub(usize::from(!last));
        let mut longest = 0;
        for (index, needle) in needles.iter().enumerate().filter(|(_, n)| n.length > 0) {
            let length = needle.joints.len();
            longest = longest.max(length);
            let mut from = (self.searched + 1).saturating_sub(length).min(limit);
            while let Some(at) = needle.finder.find(&self.bytes[from..limit]) {
                let (start, end) = (from + at, from + at + length);
                let is_edge = |at| self.joints.get(at) != Some(&Joint::Tight);
                let one = Match {
                    place: Place {
                        start: self.places[start].start,
                        end: self.places[end - 1].end,
                    },
                    spacing: needle.spacing(&self.joints[start..end]),
                    whole_words: is_edge(start) && is_edge(end),
                };
                found(index, one);
                from = start + 1;
            }
        }
        let done = limit.saturating_sub(longest);
        self.bytes.drain(..done);
        self.places.drain(..done);
        self.joints.drain(..done);
        self.searched = limit - done;
    }
}

//! Finds every spelling of the texts that are to be hidden.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::blocks::{Blocks, Encoding, Text};
use super::characters::{Class, class, is_binary};
use super::doubts::{Doubt, Doubts};
use super::layers::{Decoded, LAYERS, Layers};
use super::skeleton::{Keep, Match, Needle, Spacing};

/// Every alphabet, with its accented letters and its punctuation, lies below this.
const ALPHABETS_END: u32 = 0x2100;
/// Past this offset, binary data is not searched for texts so short that noise would spell them.
const METADATA_BYTES: u64 = 1 << 16;
/// More words than this make a sentence, of which only those with a capital mean anything alone.
const MOST_WORDS_OF_A_NAME: usize = 4;
/// A warning needs no more than these.
const MOST_LONE_WORDS: usize = 1 << 16;

/// The texts to hide, ready to be searched for.
pub(crate) struct Hidden {
    /// Each text by its letters, and after them the [`hints`] of each.
    letters: Vec<Needle>,
    /// Each text that starts or ends with a sign, with its signs.
    signs: Vec<Needle>,
    /// The text that each hint is of.
    owners: Vec<usize>,
    /// Whether the UTF-16 of some text could pass for plain ASCII.
    has_high_script: bool,
    fits_windows_1252: bool,
}

impl Hidden {
    /// Fails with the number of a text that has nothing to search for.
    pub(crate) fn new(texts: &[String]) -> Result<Self, usize> {
        let (mut letters, mut signs, mut words) = (Vec::new(), Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let text = text.trim();
            let is_bare = text.trim_matches(|c: char| !c.is_alphanumeric()) == text;
            let [plain, signed] = [Keep::Letters, Keep::Signs].map(|keep| Needle::new(text, keep));
            if signed.length == 0 {
                return Err(index);
            }
            let none = || Needle::new("", Keep::Letters);
            // Without its signs, "C++" would be every c.
            let stands = is_bare || plain.length >= 3 || plain.length == signed.length;
            letters.push(if stands { plain } else { none() });
            signs.push(if is_bare { none() } else { signed });
            let each = hints(text).into_iter();
            let each = each.map(|hint| (index, Needle::new(&hint, Keep::Letters)));
            words.extend(each.filter(|(_, hint)| hint.length >= 2));
        }
        let (owners, words): (_, Vec<_>) = words.into_iter().unzip();
        letters.extend(words);
        let is_high = |c: char| c >= '\u{900}' && !('\u{1e00}'..'\u{2100}').contains(&c);
        Ok(Self {
            letters,
            signs,
            owners,
            has_high_script: texts.iter().any(|text| text.chars().any(is_high)),
            fits_windows_1252: !(texts.iter()).any(|t| encoding_rs::WINDOWS_1252.encode(t).2),
        })
    }
}

/// What points to a text, and is too common or too uncertain to strike: each word of a name, and
/// the name as German spells it without umlauts, or as a program garbles it.
fn hints(text: &str) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || matches!(class(c), Class::Dash);
    let mut words: Vec<String> = text
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect();
    match words.len() {
        1 => words.clear(),
        ..=MOST_WORDS_OF_A_NAME => {}
        _ => words.retain(|word| word.starts_with(char::is_uppercase)),
    }
    if !text.is_ascii() {
        words.push(text.nfd().collect::<String>().replace('\u{308}', "e"));
        let composed: String = text.nfc().collect();
        words.push(
            encoding_rs::WINDOWS_1252
                .decode(composed.as_bytes())
                .0
                .into_owned(),
        );
    }
    words
}

/// What a stream holds of the hidden texts.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// How often each text occurs, in the whole stream.
    pub(crate) counts: Vec<u64>,
    /// The matches that touch what is wanted. They are in no order, and may overlap.
    pub(crate) places: Vec<Range<u64>>,
    /// The texts with such a match that may be an accident: inside a longer word, or across words.
    pub(crate) inside_words: Vec<usize>,
    /// Where a hint of a text stands in what is wanted, whether or not the text does.
    pub(crate) words: Vec<(usize, Range<u64>)>,
    pub(crate) doubt: Option<Doubt>,
}

/// Searches one stream, which is pushed in pieces.
pub(crate) struct Scanner<'a> {
    hidden: &'a Hidden,
    wanted: &'a [Range<u64>],
    thorough: bool,
    /// The stream in its own encoding first, and then in any that a part of it could have.
    readings: Vec<(Blocks, Search<'a>)>,
}

impl<'a> Scanner<'a> {
    /// Only a `thorough` search looks for UTF-16 inside binary data, which is otherwise refused.
    pub(crate) fn new(hidden: &'a Hidden, wanted: &'a [Range<u64>], thorough: bool) -> Self {
        Self {
            hidden,
            wanted,
            thorough,
            readings: Vec::new(),
        }
    }

    fn start(&mut self, encoding: Encoding) {
        let mut all = vec![(encoding, Blocks::new(encoding))];
        if encoding != Encoding::Utf8 {
            all.push((Encoding::Utf8, Blocks::new(Encoding::Utf8)));
        }
        let high = self.hidden.has_high_script;
        if encoding != Encoding::Utf8 || self.thorough || high {
            let ceiling = if high { u32::MAX } else { ALPHABETS_END };
            for other in [Encoding::Utf16Le, Encoding::Utf16Be] {
                let shifts = [false, true].into_iter();
                let shifts = shifts.filter(|&odd| odd || other != encoding);
                all.extend(shifts.map(|odd| (other, Blocks::embedded(other, odd, ceiling))));
            }
        }
        for (encoding, blocks) in all {
            let search = Search::new(self.hidden, self.wanted, encoding, self.readings.is_empty());
            self.readings.push((blocks, search));
        }
    }

    pub(crate) fn push(&mut self, piece: &[u8]) {
        if self.readings.is_empty() {
            self.start(Encoding::of(piece));
        }
        for (blocks, search) in &mut self.readings {
            blocks.push(piece, |block| search.read(block, false));
        }
    }

    pub(crate) fn has_struck(&self) -> bool {
        (self.readings.iter()).any(|(_, search)| !search.found.places.is_empty())
    }

    pub(crate) fn doubt(&self) -> Option<Doubt> {
        (self.readings.iter()).find_map(|(_, search)| search.doubts.first)
    }

    pub(crate) fn finish(mut self) -> Findings {
        if self.readings.is_empty() {
            self.start(Encoding::Utf8);
        }
        for (blocks, search) in &mut self.readings {
            search.read(&blocks.finish(), true);
            if search.is_own && blocks.split_an_escape {
                search.doubts.raise(Doubt::Encoded);
            }
        }
        let mut all = Findings {
            doubt: self.doubt(),
            ..Findings::default()
        };
        // UTF-16 read one byte late is much the same text in the other order. That is no new match.
        let mut counts = [(); 2].map(|()| vec![0; self.hidden.signs.len()]);
        let mut own = Vec::<[u64; 2]>::new();
        for (
            _,
            Search {
                found,
                encoding,
                is_own,
                ..
            },
        ) in self.readings
        {
            let most = &mut counts[usize::from(encoding == Encoding::Utf8)];
            for (most, count) in most.iter_mut().zip(found.counts) {
                *most = count.max(*most);
            }
            let is_echo = |place: &Range<u64>| {
                let next = own.partition_point(|&[start, _]| start + 1 < place.start);
                let is_near = |&[start, end]: &[u64; 2]| {
                    start.abs_diff(place.start) == 1 && end + 1 >= place.end
                };
                encoding != Encoding::Utf8 && own[next..].iter().take(LAYERS).any(is_near)
            };
            (all.places).extend(found.places.iter().filter(|p| !is_echo(p)).cloned());
            if is_own {
                own.extend(found.places.iter().map(|place| [place.start, place.end]));
                own.sort_unstable();
                (all.inside_words, all.words) = (found.inside_words, found.words);
            }
        }
        let [wide, narrow] = counts;
        all.counts = wide.iter().zip(narrow).map(|(a, b)| a + b).collect();
        all
    }
}

/// The search of a stream in one encoding.
struct Search<'a> {
    hidden: &'a Hidden,
    wanted: &'a [Range<u64>],
    encoding: Encoding,
    is_own: bool,
    letters: Layers<'a>,
    signs: Option<Layers<'a>>,
    doubts: Doubts,
    /// Where each text's last counted match ends. Several layers may find the same one.
    ends: Vec<u64>,
    found: Findings,
}

impl<'a> Search<'a> {
    fn new(hidden: &'a Hidden, wanted: &'a [Range<u64>], encoding: Encoding, is_own: bool) -> Self {
        let has_signs = hidden.signs.iter().any(|needle| needle.length > 0);
        Self {
            hidden,
            wanted,
            encoding,
            is_own,
            letters: Layers::new(&hidden.letters, Keep::Letters),
            signs: has_signs.then(|| Layers::new(&hidden.signs, Keep::Signs)),
            doubts: Doubts::default(),
            ends: vec![0; hidden.signs.len()],
            found: Findings {
                counts: vec![0; hidden.signs.len()],
                ..Findings::default()
            },
        }
    }

    fn read(&mut self, block: &Text, last: bool) {
        let controls = block.bytes.iter().filter(|&&byte| is_binary(byte)).count();
        let binary = 100 * controls > block.bytes.len();
        let decoded = Decoded::new(block, binary);
        if self.doubts.first.is_none() && (self.is_own || self.encoding == Encoding::Utf8) {
            self.doubts.read(&block.bytes);
        }
        if self.is_own {
            if controls > 0 {
                self.doubts.raise(Doubt::Binary);
            } else if str::from_utf8(&block.bytes).is_err() {
                self.doubts.raise(Doubt::LegacyEncoding);
            } else if !self.hidden.fits_windows_1252 && decoded.escapes_other_bytes() {
                self.doubts.raise(Doubt::Charset);
            }
        }
        let (hidden, mut matches) = (self.hidden, Vec::new());
        let mut keep = |needles: &[Needle], index: usize, one: Match| {
            let length = needles[index].length;
            let is_noise = binary && length < 5 && one.place.start >= METADATA_BYTES;
            if !is_noise {
                matches.push((index, one, length));
            }
        };
        (self.letters).search(&decoded, last, |i, one| keep(&hidden.letters, i, one));
        if let Some(signs) = &mut self.signs {
            signs.search(&decoded, last, |i, one| keep(&hidden.signs, i, one));
        }
        let key =
            |(index, one, _): &(usize, Match, usize)| (one.place.start, one.place.end, *index);
        matches.sort_by_key(|m| (key(m), !is_likely(&m.1, m.2), !m.1.whole_words));
        matches.dedup_by_key(|m| key(m));
        for (index, one, length) in matches {
            self.note(index, one, length);
        }
    }

    fn note(&mut self, index: usize, one: Match, length: usize) {
        let (place, found) = (one.place.start..one.place.end, &mut self.found);
        let next = self
            .wanted
            .partition_point(|range| range.end <= place.start);
        let is_wanted = (self.wanted.get(next)).is_some_and(|range| range.start < place.end);
        let hint = index.checked_sub(self.ends.len());
        if hint.is_some() || !is_likely(&one, length) {
            let tells = match (hint, one.spacing) {
                // A name is inflected, or has an initial before it in an address.
                (Some(_), Spacing::Same) => one.whole_words || length >= 4,
                (Some(_), _) => one.whole_words && length >= 4,
                (None, spacing) => spacing == Spacing::Joined,
            };
            if tells && is_wanted && found.words.len() < MOST_LONE_WORDS {
                let text = hint.map_or(index, |hint| self.hidden.owners[hint]);
                found.words.push((text, place));
            }
            return;
        }
        if place.start >= self.ends[index] {
            found.counts[index] += 1;
            self.ends[index] = place.end;
        }
        if is_wanted {
            let is_accident = !one.whole_words || one.spacing == Spacing::Split && length < 6;
            if is_accident && !found.inside_words.contains(&index) {
                found.inside_words.push(index);
            }
            found.places.push(place);
        }
    }
}

/// Whether letters in other spacing are the text, and no accident. Striking an accident would do
/// harm: "pl___ow" gives Ann away. The longer a text is, the less its letters meet by chance.
fn is_likely(one: &Match, length: usize) -> bool {
    one.whole_words
        || match one.spacing {
            Spacing::Same => true,
            Spacing::Wrapped => length >= 5,
            Spacing::Joined => length >= 6,
            Spacing::Split => length >= 8,
        }
}

//! Searches a text as it is, and again after each decoding.
//!
//! A decoding can spoil a match as well as reveal one, as `=ED` does in `name=EDWARD`. So nothing
//! has to guess a document's format: every layer is searched, and a match in any of them counts.

use super::blocks::Text;
use super::escapes::{unescape, unmargin, untag};
use super::mail::{decode_tokens, unquote};
use super::skeleton::{Keep, Match, Needle, Skeleton};

type Decoding = fn(&Text) -> Option<Text>;

/// Each layer after layer 0, the text itself: which layer it decodes, and how. Escapes are undone
/// twice, for a link inside a link or HTML inside JSON.
const DECODINGS: [(usize, Decoding); 10] = [
    (0, unescape),
    (1, unescape),
    (2, untag),
    (2, decode_tokens),
    (0, unmargin),
    (0, unquote),
    (6, unescape),
    (7, unescape),
    (8, untag),
    (8, decode_tokens),
];
pub(super) const LAYERS: usize = DECODINGS.len() + 1;
/// The layer that undoes mail's encodings. Those after it repeat the first four on its result.
const MAIL: usize = 6;

pub(super) struct Layers<'a> {
    needles: &'a [Needle],
    /// Each layer's skeleton, as an index in `distinct`. Most layers of most texts share one.
    skeleton_of: [usize; LAYERS],
    distinct: Vec<Skeleton>,
}

/// One block in every layer.
pub(super) struct Decoded<'a> {
    block: &'a Text,
    binary: bool,
    changed: Vec<Text>,
    /// For each layer, 0 for the block itself or else a place in `changed`, counted from 1.
    text_of: [usize; LAYERS],
}

impl<'a> Decoded<'a> {
    pub(super) fn new(block: &'a Text, binary: bool) -> Self {
        let mut decoded = Self {
            block,
            binary,
            changed: Vec::new(),
            text_of: [0; LAYERS],
        };
        for (layer, (source, decode)) in (1..).zip(DECODINGS).filter(|_| !binary) {
            decoded.text_of[layer] = if layer > MAIL && decoded.text_of[MAIL] == 0 {
                decoded.text_of[layer - MAIL]
            } else if let Some(text) = decode(decoded.text(source)) {
                decoded.changed.push(text);
                decoded.changed.len()
            } else {
                decoded.text_of[source]
            };
        }
        decoded
    }

    fn text(&self, layer: usize) -> &Text {
        (self.text_of[layer].checked_sub(1)).map_or(self.block, |at| &self.changed[at])
    }

    /// Whether its escapes stand for bytes that are not UTF-8.
    pub(super) fn escapes_other_bytes(&self) -> bool {
        self.text_of[2] != 0 && str::from_utf8(&self.text(2).bytes).is_err()
    }
}

impl<'a> Layers<'a> {
    pub(super) fn new(needles: &'a [Needle], keep: Keep) -> Self {
        Self {
            needles,
            skeleton_of: [0; LAYERS],
            distinct: vec![Skeleton::new(keep)],
        }
    }

    pub(super) fn search(
        &mut self,
        block: &Decoded,
        last: bool,
        mut found: impl FnMut(usize, Match),
    ) {
        let before = std::mem::take(&mut self.distinct);
        let inputs: [_; LAYERS] = std::array::from_fn(|i| (self.skeleton_of[i], block.text_of[i]));
        for (layer, input) in inputs.iter().enumerate() {
            if let Some(twin) = inputs[..layer].iter().position(|other| other == input) {
                self.skeleton_of[layer] = self.skeleton_of[twin];
                continue;
            }
            let mut skeleton = before[input.0].clone();
            skeleton.extend(block.text(layer), block.binary);
            skeleton.search(self.needles, last, &mut found);
            let same = self.distinct.iter().position(|other| *other == skeleton);
            self.skeleton_of[layer] = same.unwrap_or(self.distinct.len());
            if same.is_none() {
                self.distinct.push(skeleton);
            }
        }
    }
}

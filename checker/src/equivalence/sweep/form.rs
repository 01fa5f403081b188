//! XORs of atoms, as bit sets. Each is kept once, so equal forms are one node.

use std::hash::BuildHasher;

use super::{Facts, Map, Node, Sweep};

/// A bit set without the zero words at either end.
#[derive(Clone, Copy, Default)]
pub struct Form {
    /// Where its words are in [`Forms::words`].
    start: usize,
    /// How many zero words come before them.
    skipped: u32,
    length: u32,
}

#[derive(Default)]
pub struct Forms {
    words: Vec<u64>,
    atoms: usize,
    /// A form that meets another's hash takes the next free one.
    by_hash: Map<u64, Node>,
    sum: Vec<u64>,
}

impl Forms {
    fn words(&self, form: Form) -> &[u64] {
        &self.words[form.start..][..form.length as usize]
    }
}

impl Sweep {
    pub(super) fn new_atom(&mut self) -> Node {
        let atom = self.forms.atoms;
        self.forms.atoms += 1;
        self.intern(atom / 64, &[1 << (atom % 64)])
    }

    /// The XOR of nodes that all have forms.
    pub(super) fn add_forms(&mut self, nodes: &[Node]) -> Node {
        let forms = nodes.iter().map(|node| {
            let form = self.facts[node.index()].form;
            form.expect("the caller saw that each has a form")
        });
        let forms = forms.filter(|form| form.length > 0);
        let first = forms.clone().map(|form| form.skipped).min().unwrap_or(0);
        let end = forms.clone().map(|form| form.skipped + form.length).max();
        let mut sum = std::mem::take(&mut self.forms.sum);
        sum.clear();
        sum.resize((end.unwrap_or(0) - first) as usize, 0);
        for form in forms {
            let words = sum[(form.skipped - first) as usize..].iter_mut();
            for (word, term) in words.zip(self.forms.words(form)) {
                *word ^= term;
            }
        }
        let start = sum.iter().position(|&word| word != 0);
        let node = match start.zip(sum.iter().rposition(|&word| word != 0)) {
            Some((start, last)) => self.intern(first as usize + start, &sum[start..=last]),
            None => Node::ZERO,
        };
        self.forms.sum = sum;
        let negations = nodes.iter().filter(|node| node.is_negated()).count();
        node.flip_if(negations % 2 == 1)
    }

    fn intern(&mut self, skipped: usize, words: &[u64]) -> Node {
        let mut hash = self.forms.by_hash.hasher().hash_one((skipped, words));
        while let Some(&node) = self.forms.by_hash.get(&hash) {
            let is_same =
                |form: Form| form.skipped as usize == skipped && self.forms.words(form) == words;
            if self.facts[node.index()].form.is_some_and(is_same) {
                return node;
            }
            hash = hash.wrapping_add(1);
        }
        let form = Some(Form {
            start: self.forms.words.len(),
            skipped: skipped as u32,
            length: words.len() as u32,
        });
        self.forms.words.extend(words);
        let node = self.push(Facts {
            form,
            ..Facts::default()
        });
        self.forms.by_hash.insert(hash, node);
        node
    }
}

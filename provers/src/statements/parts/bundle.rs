//! A disclosure's windows on the packed edge: the `member` circuit for each key that is shown, and
//! then the `excerpt` circuit for each fragment. With neither, there is the `key` circuit.

use std::ops::Range;

use keyproof_ciphers::{Cipher, Key};
use keyproof_gadgets::netlist::Netlist;

use super::openings::Opening;
use super::slots::Quotation;
use super::{derivation, passage, shapes};
use crate::Error;
use crate::files::sealed::{Fragment, SealedFile};
use crate::statements::windows::{Form, Instance, Windows};

enum Window {
    Tag,
    Member(usize, Key),
    /// Of the quotation with this number.
    Chunks(usize, Range<u64>),
}

fn chunk_windows(form: Form, cipher: &Cipher, fragment: &Fragment) -> Vec<Range<u64>> {
    passage::windows(cipher, &fragment.range(), form.version.slots(cipher))
}

pub(crate) fn count(form: Form, cipher: &Cipher, openings: &[Opening]) -> usize {
    let count = |opening: &Opening| match opening {
        Opening::Key(..) => 1,
        Opening::Bytes(_, _, fragment, _) => chunk_windows(form, cipher, fragment).len(),
    };
    openings.iter().map(count).sum::<usize>().max(1)
}

pub(crate) struct Bundle<'a> {
    form: Form,
    file: &'a SealedFile,
    /// The digest of the whole claim.
    list: [u8; 32],
    quotations: Vec<Quotation>,
    windows: Vec<Window>,
}

impl<'a> Bundle<'a> {
    pub(crate) fn new(
        form: Form,
        file: &'a SealedFile,
        openings: &[Opening],
        list: [u8; 32],
    ) -> Self {
        let (mut windows, mut chunks, mut quotations) = (Vec::new(), Vec::new(), Vec::new());
        for &opening in openings {
            match opening {
                Opening::Key(member, key) => windows.push(Window::Member(member, key.clone())),
                Opening::Bytes(member, part, fragment, ciphertext) => {
                    let own = chunk_windows(form, file.cipher(), fragment).into_iter();
                    chunks.extend(own.map(|range| Window::Chunks(quotations.len(), range)));
                    quotations.push(Quotation {
                        member,
                        part,
                        fragment: fragment.clone(),
                        ciphertext: ciphertext.to_vec(),
                    });
                }
            }
        }
        windows.append(&mut chunks);
        if windows.is_empty() {
            windows.push(Window::Tag);
        }
        Self {
            form,
            file,
            list,
            quotations,
            windows,
        }
    }
}

impl Windows for Bundle<'_> {
    fn count(&self) -> usize {
        self.windows.len()
    }

    fn shape(&self, window: usize) -> Vec<u8> {
        match self.windows[window] {
            Window::Tag => vec![shapes::TAG],
            Window::Member(..) => vec![shapes::MEMBER],
            Window::Chunks(..) => vec![shapes::CHUNKS],
        }
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        shapes::netlist(self.form, self.file.cipher(), &self.shape(window))
    }

    fn instance(&self, window: usize) -> Instance {
        let (form, file) = (self.form, self.file);
        let instance = match &self.windows[window] {
            Window::Tag => derivation::tag_instance(form.edge, file),
            Window::Member(member, key) => {
                derivation::member_instance(form.edge, file, *member, key)
            }
            Window::Chunks(quotation, chunks) => {
                self.quotations[*quotation].instance(form, file, chunks)
            }
        };
        instance.about(&self.list, &[window as u64])
    }
}

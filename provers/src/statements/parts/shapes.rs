//! The circuit of an excerpt's or a disclosure's window, from its shape alone. With this a worker
//! needs no copy of the sealed file.

use keyproof_ciphers::Cipher;
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;

use super::keyed::Keyed;
use super::{derivation, openings, slots};
use crate::statements::windows::Form;
use crate::{Error, FileKind};

// The shapes of a disclosure on the packed edge. An excerpt's is empty there.
pub(super) const TAG: u8 = 0;
pub(super) const MEMBER: u8 = 1;
pub(super) const CHUNKS: u8 = 2;

pub(crate) fn netlist(form: Form, cipher: &Cipher, shape: &[u8]) -> Result<Netlist, Error> {
    let unknown = || FileKind::Job.malformed("a window's shape is unknown");
    match form.edge {
        Edge::Packed => match shape {
            [TAG] => derivation::tag_netlist(form, cipher),
            [MEMBER] => derivation::member_netlist(form, cipher),
            [] | [CHUNKS] => slots::netlist(form, cipher),
            [..] => Err(unknown()),
        },
        Edge::Bits => {
            let members = masks(form, shape).ok_or_else(unknown)?;
            let circuit = Keyed::new("excerpt", form, cipher)?;
            Ok(openings::netlist(circuit, &members))
        }
    }
}

/// Undoes `Openings::shape`: each member's masks, and then a zero.
fn masks(form: Form, shape: &[u8]) -> Option<Vec<Vec<u32>>> {
    let (words, rest) = shape.as_chunks();
    let words: Vec<u32> = words.iter().copied().map(u32::from_be_bytes).collect();
    // Each word but the first member's zero stands for a block at least.
    let fits = rest.is_empty() && words.len() <= form.version.bit_window_blocks() + 1;
    let members = words.split_inclusive(|&word| word == 0);
    let masks = members.map(|member| Some(member.strip_suffix(&[0])?.to_vec()));
    fits.then(|| masks.collect())?
}

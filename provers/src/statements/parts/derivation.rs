//! What all statements about a sealed file share: the tag, which pins the file key, and the
//! members' keys, which come from that same key.

use keyproof_ciphers::{Cipher, Domain, Key};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::{Netlist, Word};

use super::keyed::Keyed;
use crate::files::encoding::AnyReader;
use crate::files::sealed::keys::{member_key_blocks, tag_blocks};
use crate::files::sealed::{self, Part, SealedFile, Stream};
use crate::statements::expectations::reject;
use crate::statements::windows::{Form, Instance};
use crate::{Error, Source};

impl Keyed<'_> {
    /// Adds the inputs of the tag, and of one member's key.
    pub(crate) fn derivation_inputs(&mut self) -> Vec<Word> {
        self.input_blocks(tag_blocks(self.cipher) + member_key_blocks(self.cipher))
    }

    /// Adds the file key, outputs its tag, and gives the member's key.
    pub(crate) fn tag_and_member_key(&mut self, inputs: &[Word]) -> Word {
        let file_key = self.input_key();
        let (tag_inputs, key_inputs) = inputs.split_at(tag_blocks(self.cipher));
        self.output_encryptions("tag", &file_key, tag_inputs);
        self.member_key(&file_key, key_inputs)
    }

    pub(crate) fn member_key(&mut self, file_key: &Word, inputs: &[Word]) -> Word {
        let derive = |input| self.encrypt("member key", file_key, input);
        let mut blocks: Vec<Word> = inputs.iter().map(derive).collect();
        match self.cipher.key_domain() {
            Domain::Bits(width) => {
                let bits = blocks.iter().flat_map(Word::bits);
                Word::Bits(bits.copied().take(width).collect())
            }
            Domain::Field(_) => blocks.remove(0),
        }
    }
}

/// The circuit that shows the tag.
pub(crate) fn tag_netlist(form: Form, cipher: &Cipher) -> Result<Netlist, Error> {
    Ok(Keyed::new("key", form, cipher)?.blocks(tag_blocks(cipher), "tag"))
}

pub(crate) fn tag_instance(edge: Edge, file: &SealedFile) -> Instance {
    let mut instance = Instance::default();
    instance.add_blocks(edge, file.cipher(), &file.tag_inputs, &file.tag);
    instance
}

/// The circuit that shows the tag and one member's key.
pub(crate) fn member_netlist(form: Form, cipher: &Cipher) -> Result<Netlist, Error> {
    let mut circuit = Keyed::new("member", form, cipher)?;
    let inputs = circuit.derivation_inputs();
    let member_key = circuit.tag_and_member_key(&inputs);
    circuit.output(&member_key);
    Ok(circuit.net)
}

pub(crate) fn member_instance(edge: Edge, file: &SealedFile, member: usize, key: &Key) -> Instance {
    let (mut instance, cipher) = (tag_instance(edge, file), file.cipher());
    instance.add_blocks(edge, cipher, &file.header.member_key_inputs(member), &[]);
    instance.add_output(edge, cipher.key_domain(), key.expose());
    instance
}

/// Opens the verifier's own sealed file, which must be the one that the claim names.
pub(crate) fn open(
    source: Source,
    cipher: &Cipher,
    identity: &[u8; 32],
) -> Result<SealedFile, Error> {
    let file = SealedFile::read(source)?;
    match (&file.identity(), file.cipher()) == (identity, cipher) {
        true => Ok(file),
        false => reject("it is about another sealed file"),
    }
}

/// A stream of a member that a claim names.
pub(crate) fn claimed_stream(
    file: &SealedFile,
    member: usize,
    part: Part,
) -> Result<Stream, Error> {
    file.stream(member, part)
        .or_else(|error| reject(error.to_string()))
}

pub(crate) fn read_member(reader: &mut AnyReader) -> Result<usize, Error> {
    let number = reader.bounded::<4>("the member's number", sealed::MAX_MEMBERS)?;
    Ok(number as usize)
}

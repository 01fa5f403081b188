//! Files as lists of fields, cut as `docs/formats.md` describes them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BigEndian,
    LittleEndian,
    /// The name of a cipher, statement or mode, after its `u32` length.
    Name,
    Bytes,
    /// A run of letters and digits in a text.
    Word,
    /// Any other character.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Sample(pub Vec<Field>);

impl Sample {
    pub fn text(text: &str) -> Self {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
        let mut sample = Self::default();
        for run in text.as_bytes().chunk_by(|a, b| in_word(a) && in_word(b)) {
            sample.push(
                if in_word(&run[0]) {
                    Kind::Word
                } else {
                    Kind::Mark
                },
                run,
            );
        }
        sample
    }

    pub fn push(&mut self, kind: Kind, bytes: &[u8]) -> &mut Self {
        let bytes = bytes.to_vec();
        self.0.push(Field { kind, bytes });
        self
    }

    /// Adds little-endian integers of `width` bytes each.
    pub fn little(&mut self, width: usize, integers: &[u64]) -> &mut Self {
        integers.iter().fold(self, |sample, integer| {
            sample.push(Kind::LittleEndian, &integer.to_le_bytes()[..width])
        })
    }

    /// The container that `.r1cs` and `.zkey` files share, with sections numbered from 1.
    pub fn sections(magic: &[u8], sections: &[Self]) -> Self {
        let mut file = Self::default();
        file.push(Kind::Bytes, magic);
        file.little(4, &[1, sections.len() as u64]);
        for (number, section) in (1..).zip(sections) {
            file.little(4, &[number]);
            file.little(8, &[section.to_bytes().len() as u64]);
            file.0.extend_from_slice(&section.0);
        }
        file
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fields: Vec<&[u8]> = self.0.iter().map(|field| &field.bytes[..]).collect();
        fields.concat()
    }
}

/// Cuts one of keyproof's binary files.
pub struct Cutter<'a> {
    rest: &'a [u8],
    sample: Sample,
}

impl<'a> Cutter<'a> {
    /// Takes the magic and the version.
    pub fn new(rest: &'a [u8]) -> Self {
        let sample = Sample::default();
        let mut cutter = Self { rest, sample };
        cutter.bytes(14);
        cutter.integer(2);
        cutter
    }

    fn take(&mut self, kind: Kind, length: usize) -> &'a [u8] {
        let bytes = self.rest.split_off(..length).unwrap();
        self.sample.push(kind, bytes);
        bytes
    }

    pub fn bytes(&mut self, length: usize) {
        self.take(Kind::Bytes, length);
    }

    pub fn integer(&mut self, width: usize) -> usize {
        let bytes = self.take(Kind::BigEndian, width).iter();
        bytes.fold(0, |high, &byte| high << 8 | usize::from(byte))
    }

    pub fn string(&mut self) {
        let length = self.integer(4);
        self.bytes(length);
    }

    pub fn name(&mut self) -> &'a [u8] {
        let length = usize::from(self.rest[3]);
        &self.take(Kind::Name, 4 + length)[4..]
    }

    /// Takes a system and a statement, and gives the system's number and the statement's kind.
    pub fn statement(&mut self) -> (usize, &'a [u8]) {
        let system = self.integer(1);
        self.integer(2);
        let kind = self.name();
        match kind {
            b"circuit" => {
                self.bytes(32);
                for _ in 0..self.integer(2) {
                    _ = (self.integer(2), self.integer(1));
                }
                for _ in 0..self.integer(2) {
                    self.integer(2);
                }
            }
            b"aead" => _ = (self.integer(8), self.integer(8)),
            b"mac" => _ = (self.name(), self.name(), self.integer(8)),
            _ => _ = self.name(),
        }
        (system, kind)
    }

    pub fn left(&self) -> usize {
        self.rest.len()
    }

    pub fn finish(self) -> Sample {
        assert!(self.rest.is_empty(), "the file is not as the manual says");
        self.sample
    }
}

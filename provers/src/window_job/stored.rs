//! A window as a job stores it: its shape, its public values and its subject.

use std::path::Path;

use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::netlist::Netlist;

use crate::files::encoding::{Reader, Writer};
use crate::statements::parts::shapes;
use crate::statements::windows::{Form, Instance, Windows};
use crate::{Error, FileKind, ProofHead};

/// No cipher that may seal has a longer block or key.
pub(super) const MAX_VALUE_BYTES: usize = 32;

/// Four lists, each a `u32` count and that many `string`s: the shape alone, the public inputs, the
/// outputs and the subject.
pub(super) fn record(windows: &dyn Windows, window: usize) -> Vec<u8> {
    let instance = windows.instance(window);
    let bytes = |value: &Value| value.to_be_bytes(value.bit_length().div_ceil(8));
    let lists = [
        vec![windows.shape(window)],
        instance.inputs.iter().map(bytes).collect(),
        instance.outputs.iter().map(bytes).collect(),
        instance.subject,
    ];
    let mut writer = Writer::default();
    for list in lists {
        writer.integer::<4>(list.len() as u64);
        list.iter().for_each(|string| _ = writer.string(string));
    }
    writer.0
}

pub(super) struct StoredWindows<'a> {
    form: Form,
    cipher: &'a Cipher,
    windows: Vec<(Vec<u8>, Instance)>,
}

impl<'a> StoredWindows<'a> {
    pub(super) fn parse(head: &'a ProofHead, records: &[Vec<u8>]) -> Result<Self, Error> {
        let windows = records.iter().map(|record| parse_record(record));
        Ok(Self {
            form: head.form(),
            cipher: (head.statement().cipher()).expect("a sealed file has a cipher"),
            windows: windows.collect::<Result<_, _>>()?,
        })
    }
}

fn parse_record(record: &[u8]) -> Result<(Vec<u8>, Instance), Error> {
    let mut reader = Reader::inside(record, FileKind::Job, Path::new(""));
    let mut list = || -> Result<Vec<Vec<u8>>, Error> {
        let strings = 0..reader.integer::<4>()?;
        strings
            .map(|_| reader.string("a value", record.len()))
            .collect()
    };
    let values = |list: Vec<Vec<u8>>| list.iter().map(|own| Value::from_be_bytes(own)).collect();
    let shape = list()?.concat();
    let instance = Instance {
        inputs: values(list()?),
        outputs: values(list()?),
        subject: list()?,
        polynomial: None,
    };
    reader.finish().map(|()| (shape, instance))
}

impl Windows for StoredWindows<'_> {
    fn count(&self) -> usize {
        self.windows.len()
    }

    fn shape(&self, window: usize) -> Vec<u8> {
        self.windows[window].0.clone()
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        shapes::netlist(self.form, self.cipher, &self.windows[window].0)
    }

    fn instance(&self, window: usize) -> Instance {
        self.windows[window].1.clone()
    }
}

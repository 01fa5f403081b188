use std::sync::Arc;

use halo2_proofs::circuit::{AssignedCell, Layouter, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{self, ConstraintSystem};
use keyproof_ciphers::Cipher;

use super::gates::Config;
use super::{Layout, from_field};
use crate::modes::Encryptor;
use crate::netlist::Netlist;
use crate::{Error, signals};

/// A cipher inside your own halo2 circuit. The [module](crate::halo2) shows a whole one.
///
/// Keys and blocks are cells that hold their [signals](crate::signals): one cell for a field
/// element or up to 248 bits, else 128-bit limbs. The chip checks that each is in range.
#[derive(Clone)]
pub struct CipherChip {
    layout: Arc<Layout>,
    key_cells: usize,
}

/// A [`CipherChip`] with its columns. Keep it in your circuit's `Config`.
#[derive(Clone)]
pub struct CipherConfig {
    chip: CipherChip,
    config: Config,
}

impl CipherChip {
    /// Lays out the encryption of `blocks` blocks under one key schedule. halo2 calls `configure`
    /// several times, so make the chip once, in a `LazyLock`.
    ///
    /// Refuses a cipher of another field, and a count of blocks outside 1 to 4,096.
    pub fn new(cipher: &Cipher, blocks: usize) -> Result<Self, Error> {
        if !(1..=1 << 12).contains(&blocks) {
            return Err(Error::Inputs("a chip takes from 1 to 4096 blocks"));
        }
        let (mut net, encryptor) = (Netlist::new(cipher.name()), Encryptor::new(cipher)?);
        let key = signals::input(&mut net, cipher.key_domain());
        let key_cells = net.inputs().len();
        for _ in 0..blocks {
            let plaintext = signals::input(&mut net, cipher.block_domain());
            let ciphertext = encryptor.encrypt(&mut net, &key, &plaintext);
            signals::output(&mut net, &ciphertext);
        }
        Ok(Self {
            layout: Arc::new(Layout::compile(&net)?),
            key_cells,
        })
    }

    /// The rows that each call of [`CipherConfig::encrypt`] takes, or that the tables take if that
    /// is more.
    pub fn rows(&self) -> usize {
        self.layout.rows()
    }

    /// The least k for a circuit that calls [`CipherConfig::encrypt`] once.
    pub fn k(&self) -> u32 {
        self.layout.k()
    }

    /// Adds the chip's columns, gates and lookups. It shares no column with your circuit.
    pub fn configure(&self, meta: &mut ConstraintSystem<Fp>) -> CipherConfig {
        CipherConfig {
            chip: self.clone(),
            config: Config::new(meta, &self.layout.shape),
        }
    }
}

impl CipherConfig {
    /// Fills the lookup tables. Call it once in `synthesize`.
    pub fn load_tables(&self, layouter: &mut impl Layouter<Fp>) -> Result<(), plonk::Error> {
        self.chip.layout.load_tables(&self.config, layouter)
    }

    /// Encrypts the blocks in `plaintexts`, one after another, and returns their ciphertexts' cells.
    /// There must be as many blocks as the chip was made for, and the inputs' columns must have
    /// equality enabled.
    ///
    /// The wrong number of cells, or a value out of range, gives `Error::Synthesis`.
    pub fn encrypt(
        &self,
        layouter: &mut impl Layouter<Fp>,
        key: &[AssignedCell<Fp, Fp>],
        plaintexts: &[AssignedCell<Fp, Fp>],
    ) -> Result<Vec<AssignedCell<Fp, Fp>>, plonk::Error> {
        let layout = &self.chip.layout;
        let inputs: Vec<_> = key.iter().chain(plaintexts).collect();
        if key.len() != self.chip.key_cells || inputs.len() != layout.cells.inputs.len() {
            return Err(plonk::Error::Synthesis);
        }
        let values: Value<Vec<_>> = inputs
            .iter()
            .map(|cell| cell.value().map(from_field))
            .collect();
        let witness = values.map(|values| layout.witness(&values));
        witness.error_if_known_and(Result::is_err)?;
        let witness = witness
            .as_ref()
            .and_then(|witness| witness.as_ref().map_or(Value::unknown(), Value::known));
        let cells = layout.assign(&self.config, layouter, witness, &inputs)?;
        Ok(layout
            .cells
            .outputs
            .iter()
            .map(|&position| cells[position].clone())
            .collect())
    }
}

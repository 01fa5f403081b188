//! A statement's R1CS in a field that is chosen at run time, for counting and exporting.

use std::io::{self, Write};

use ark_ff::PrimeField;
use keyproof_ciphers::{Field, Key, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::r1cs::R1cs;
use zeroize::Zeroizing;

use super::job::with_context;
use crate::statements::block;
use crate::{Error, Statement, StatementKind, System};

/// The size of an R1CS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct R1csSize {
    /// Constraints.
    pub constraints: usize,
    /// Wires, the constant included.
    pub wires: usize,
    /// Non-zero entries in the three matrices.
    pub nonzeros: usize,
    /// Outputs and public inputs.
    pub public_signals: usize,
}

/// From [`Statement::r1cs`].
pub struct StatementR1cs {
    statement: Statement,
    system: System,
    inner: Box<dyn AnyR1cs>,
}

impl Statement {
    /// Lowers the circuit over the field of `system`.
    pub fn r1cs(&self, system: System) -> Result<StatementR1cs, Error> {
        system.check(self)?;
        Ok(StatementR1cs {
            statement: self.clone(),
            system,
            inner: compile(&self.netlist()?, system)?,
        })
    }
}

impl StatementR1cs {
    /// Its size.
    pub fn size(&self) -> R1csSize {
        self.inner.size()
    }

    /// The constraints that a second block under the same key adds to the `block` statement. For
    /// `aead` it is 16 more bytes, and for a circuit or a permutation all but the context again.
    pub fn per_further_block(&self) -> Result<usize, Error> {
        if self.statement.kind() == StatementKind::Aead {
            let count = |bytes| {
                Statement::aead(0, bytes)?
                    .with_circuit_version(self.statement.version())
                    .r1cs(self.system)
                    .map(|r1cs| r1cs.size().constraints)
            };
            return Ok(count(32)? - count(16)?);
        }
        let Some(cipher) = self.statement.cipher() else {
            return Ok(self.size().constraints - 1);
        };
        let count = |blocks| {
            let netlist = block::netlist(self.statement.form(Edge::Packed), cipher, blocks)?;
            compile(&netlist, self.system).map(|r1cs| r1cs.size().constraints)
        };
        let one = match self.statement.kind() == StatementKind::Block {
            true => self.size().constraints,
            false => count(1)?,
        };
        Ok(count(2)? - one)
    }

    /// Writes a `.r1cs` file.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.inner.write(out)
    }

    /// A `.wtns` file for the `block` statement. It holds the key.
    pub fn block_witness(
        &self,
        key: &Key,
        plaintext: &Value,
        challenge: &[u8],
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        let statement = &self.statement;
        let is_block = statement.kind() == StatementKind::Block;
        let Some(cipher) = statement.cipher().filter(|_| is_block) else {
            return Err(Error::Usage(format!(
                "{statement} is not the block statement"
            )));
        };
        let request = block::request(statement.form(Edge::Packed), cipher, key, plaintext)?;
        let mut inputs = with_context(statement, request.windows.instance(0), challenge).inputs;
        inputs.extend(request.secret);
        self.inner.witness(&inputs)
    }
}

trait AnyR1cs: Send + Sync {
    fn size(&self) -> R1csSize;

    fn write(&self, out: &mut dyn Write) -> io::Result<()>;

    fn witness(&self, inputs: &[Value]) -> Result<Zeroizing<Vec<u8>>, Error>;
}

impl<F: PrimeField> AnyR1cs for R1cs<F> {
    fn size(&self) -> R1csSize {
        R1csSize {
            constraints: self.constraints(),
            wires: self.wires(),
            nonzeros: self.nonzeros(),
            public_signals: self.public_signals(),
        }
    }

    fn write(&self, mut out: &mut dyn Write) -> io::Result<()> {
        R1cs::write(self, &mut out)
    }

    fn witness(&self, inputs: &[Value]) -> Result<Zeroizing<Vec<u8>>, Error> {
        let witness = R1cs::witness(self, inputs)?;
        self.check(&witness)?;
        let mut bytes = Zeroizing::new(Vec::with_capacity(32 * (witness.len() + 4)));
        witness.write(&mut *bytes).expect("memory takes any write");
        Ok(bytes)
    }
}

fn compile(netlist: &Netlist, system: System) -> Result<Box<dyn AnyR1cs>, Error> {
    match system.prime_field() {
        Some(Field::Pallas) => Ok(Box::new(R1cs::<ark_pallas::Fq>::compile(netlist)?)),
        Some(Field::Bls12_381) => Ok(Box::new(R1cs::<ark_bls12_381::Fr>::compile(netlist)?)),
        Some(Field::Bn254) => Ok(Box::new(R1cs::<ark_bn254::Fr>::compile(netlist)?)),
        Some(_) | None => Err(Error::Usage(format!("{system} has no R1CS"))),
    }
}

//! iden3's `.r1cs` and `.wtns` formats, which circom and snarkjs use.

use std::io::{self, Write};

use ark_ff::{BigInteger, PrimeField};

use super::{R1cs, Witness};

impl<F: PrimeField> R1cs<F> {
    /// Writes a `.r1cs` file, in many small writes: give it a buffered writer.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let size = element_size::<F>();
        begin(out, b"r1cs", 1, 3)?;

        section(out, 1, 4 + size + 4 * 4 + 8 + 4)?;
        write_field::<F>(out)?;
        for count in [
            self.wires(),
            self.outputs,
            self.public_inputs,
            self.private_inputs,
        ] {
            write_count(out, count)?;
        }
        out.write_all(&(self.wires() as u64).to_le_bytes())?;
        write_count(out, self.constraints())?;

        section(
            out,
            2,
            3 * 4 * self.constraints() + (4 + size) * self.nonzeros(),
        )?;
        for constraint in 0..self.constraints() {
            for matrix in &self.matrices {
                write_count(out, matrix[constraint].len())?;
                for (coefficient, wire) in &matrix[constraint] {
                    write_count(out, *wire)?;
                    write_integer(out, coefficient.into_bigint())?;
                }
            }
        }

        section(out, 3, 8 * self.wires())?;
        (0..self.wires() as u64).try_for_each(|label| out.write_all(&label.to_le_bytes()))
    }
}

impl<F: PrimeField> Witness<F> {
    /// Writes a `.wtns` file, which holds the secret inputs, in many small writes.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let size = element_size::<F>();
        begin(out, b"wtns", 2, 2)?;
        section(out, 1, 4 + size + 4)?;
        write_field::<F>(out)?;
        write_count(out, self.len())?;
        section(out, 2, size * self.len())?;
        self.iter()
            .try_for_each(|value| write_integer(out, value.into_bigint()))
    }
}

fn element_size<F: PrimeField>() -> usize {
    8 * F::BigInt::NUM_LIMBS
}

fn begin(out: &mut impl Write, magic: &[u8; 4], version: usize, sections: usize) -> io::Result<()> {
    out.write_all(magic)?;
    write_count(out, version)?;
    write_count(out, sections)
}

fn section(out: &mut impl Write, kind: usize, length: usize) -> io::Result<()> {
    write_count(out, kind)?;
    out.write_all(&(length as u64).to_le_bytes())
}

fn write_count(out: &mut impl Write, count: usize) -> io::Result<()> {
    out.write_all(
        &u32::try_from(count)
            .map_err(io::Error::other)?
            .to_le_bytes(),
    )
}

fn write_field<F: PrimeField>(out: &mut impl Write) -> io::Result<()> {
    write_count(out, element_size::<F>())?;
    write_integer(out, F::MODULUS)
}

fn write_integer(out: &mut impl Write, integer: impl BigInteger) -> io::Result<()> {
    integer
        .as_ref()
        .iter()
        .try_for_each(|limb| out.write_all(&limb.to_le_bytes()))
}

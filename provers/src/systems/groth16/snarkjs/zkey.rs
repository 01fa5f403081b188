//! A `.zkey` is a list of numbered sections. Integers are little-endian, coordinates are in
//! Montgomery form, and the point at infinity is all zeros.

use std::ops::Range;
use std::sync::Mutex;

use ark_ec::short_weierstrass::Affine;
use ark_ff::{BigInteger, PrimeField};
use ark_groth16::{ProvingKey, VerifyingKey};
use keyproof_gadgets::r1cs::R1cs;

use crate::systems::groth16::Curve;
use crate::systems::groth16::curve::{Engine, on_curve};
use crate::systems::groth16::points::{self, MAX_POINTS, coordinate_bytes};
use crate::systems::groth16::prover::domain_size;
use crate::systems::groth16::simd::Group;
use crate::{Error, FileKind, Statement};

const PROTOCOL: usize = 1;
const HEADER: usize = 2;
const INPUTS: usize = 3;
const COEFFICIENTS: usize = 4;
const A: usize = 5;
const B_G1: usize = 6;
const B_G2: usize = 7;
const L: usize = 8;
const H: usize = 9;
const WRONG_SIZE: &str = "a section of the .zkey is not of the size that its header gives";
const MAX_SECTIONS: usize = 64;
const GROTH16: [u8; 4] = 1u32.to_le_bytes();

/// A file whose sections have been found. Its points are not checked.
pub(in crate::systems::groth16) struct Zkey {
    pub(in crate::systems::groth16) bytes: Vec<u8>,
    pub(in crate::systems::groth16) curve: Curve,
    pub(super) kind: FileKind,
    /// The last statement that it was shown to be for.
    pub(super) identified: Mutex<Option<Statement>>,
    /// By number. The header's is only the part that holds points.
    sections: [Range<usize>; H + 1],
    wires: usize,
    public_signals: usize,
    domain_size: usize,
}

/// The part of a file that has yet to be read.
struct Cursor<'a> {
    bytes: &'a [u8],
    rest: Range<usize>,
    kind: FileKind,
}

impl<'a> Cursor<'a> {
    fn skip(&mut self, length: usize) -> Result<Range<usize>, Error> {
        if length > self.rest.len() {
            return Err(self.kind.malformed("the .zkey is cut short"));
        }
        self.rest.start += length;
        Ok(self.rest.start - length..self.rest.start)
    }

    fn integer(&mut self, length: usize) -> Result<usize, Error> {
        let bytes = self.bytes[self.skip(length)?].iter();
        let integer = bytes.rfold(0, |integer, &byte| integer << 8 | u64::from(byte));
        Ok(integer.try_into().unwrap_or(usize::MAX))
    }

    fn modulus(&mut self) -> Result<&'a [u8], Error> {
        let length = self.integer(4)?;
        Ok(&self.bytes[self.skip(length)?])
    }

    /// The header's curve, and its numbers of wires, public signals and rows.
    fn sizes(&mut self) -> Result<(Curve, [usize; 3]), Error> {
        let kind = self.kind;
        let moduli = [self.modulus()?, self.modulus()?];
        let curve = [Curve::Bls12_381, Curve::Bn254]
            .into_iter()
            .find(|&curve| on_curve!(curve, E => moduli == moduli_of::<E>()))
            .ok_or_else(|| kind.malformed("the .zkey is on neither bls12-381 nor bn254"))?;
        let [wires, public_signals, domain_size] =
            [self.integer(4)?, self.integer(4)?, self.integer(4)?];
        if wires.max(domain_size) as u64 > MAX_POINTS {
            let reason = format!("the limit is {MAX_POINTS} wires or constraints");
            return Err(kind.malformed(reason));
        }
        if public_signals >= wires || !domain_size.is_power_of_two() {
            return Err(kind.malformed("the sizes in the .zkey's header make no sense"));
        }
        Ok((curve, [wires, public_signals, domain_size]))
    }
}

impl Zkey {
    pub(in crate::systems::groth16) fn starts(bytes: &[u8]) -> bool {
        bytes.starts_with(b"zkey")
    }

    /// Refuses a header past the limits before the rest is read, if it stands where snarkjs puts it.
    pub(in crate::systems::groth16) fn check_start(
        bytes: &[u8],
        kind: FileKind,
    ) -> Result<(), Error> {
        // The file's own 12 bytes come first, and then the protocol's section of 16.
        let rest = 28.min(bytes.len())..bytes.len();
        let mut start = Cursor { bytes, rest, kind };
        match (start.integer(4), start.integer(8)) {
            (Ok(HEADER), Ok(_))
                if Self::starts(bytes) && bytes[12..16] == (PROTOCOL as u32).to_le_bytes() =>
            {
                start.sizes().map(drop)
            }
            _ => Ok(()),
        }
    }

    /// `kind` is what the file is used as.
    pub(in crate::systems::groth16) fn new(bytes: Vec<u8>, kind: FileKind) -> Result<Self, Error> {
        let cursor = |rest| Cursor {
            bytes: &bytes,
            rest,
            kind,
        };
        let found = find_sections(cursor(4..bytes.len()))?;
        let section = |number: usize| {
            let missing = || kind.malformed(format!("the .zkey has no section {number}"));
            found[number].clone().ok_or_else(missing)
        };
        if bytes[section(PROTOCOL)?] != GROTH16 {
            return Err(kind.malformed("the .zkey is not for Groth16"));
        }
        let mut sections: [Range<usize>; H + 1] = Default::default();
        for (number, range) in sections.iter_mut().enumerate().skip(HEADER) {
            *range = section(number)?;
        }
        let mut header = cursor(section(HEADER)?);
        let (curve, [wires, public_signals, domain_size]) = header.sizes()?;
        sections[HEADER] = header.rest;
        // Three points in G1 and three in G2; then a count, and a place and a value for each entry.
        let [coordinate, scalar] = on_curve!(curve, E => moduli_of::<E>()).map(|bytes| bytes.len());
        let header_bytes = 18 * coordinate;
        let entries = cursor(section(COEFFICIENTS)?).integer(4)? as u64;
        let entry_bytes = 3 * 4 + scalar as u64;
        if sections[HEADER].len() != header_bytes
            || sections[COEFFICIENTS].len() as u64 != 4 + entries * entry_bytes
        {
            return Err(kind.malformed(WRONG_SIZE));
        }
        Ok(Self {
            bytes,
            curve,
            kind,
            identified: Mutex::default(),
            sections,
            wires,
            public_signals,
            domain_size,
        })
    }

    pub(in crate::systems::groth16) fn verifying_key<E: Engine>(
        &self,
    ) -> Result<VerifyingKey<E>, Error> {
        self.header().map(|(key, _)| key)
    }

    pub(in crate::systems::groth16) fn proving_key<E: Engine>(
        &self,
    ) -> Result<ProvingKey<E>, Error> {
        let (vk, [beta_g1, delta_g1]) = self.header()?;
        Ok(ProvingKey {
            vk,
            beta_g1,
            delta_g1,
            a_query: self.points(self.section(A), self.wires)?,
            b_g1_query: self.points(self.section(B_G1), self.wires)?,
            b_g2_query: self.points(self.section(B_G2), self.wires)?,
            h_query: self.points(self.section(H), self.domain_size)?,
            l_query: self.points(self.section(L), self.wires - self.public_signals - 1)?,
        })
    }

    /// Whether its sizes and its matrices A and B are this system's. The file does not hold C.
    pub(super) fn has_a_and_b_of<F: PrimeField>(&self, r1cs: &R1cs<F>) -> bool {
        let sizes = [r1cs.wires(), r1cs.public_signals(), domain_size(r1cs)];
        let [a, b, _] = r1cs.matrices();
        let constraints = (0..r1cs.constraints()).flat_map(|row| {
            let entries = [(0, &a[row]), (1, &b[row])].into_iter();
            entries.flat_map(move |(matrix, entries)| {
                let entries = entries.iter();
                entries.map(move |&(coefficient, wire)| ([matrix, row, wire], coefficient))
            })
        });
        let public_rows =
            (0..=r1cs.public_signals()).map(|wire| ([0, r1cs.constraints() + wire, wire], F::ONE));
        let mut stored = self.section(COEFFICIENTS)[4..].chunks(3 * 4 + 8 * F::BigInt::NUM_LIMBS);
        // A coefficient is stored times the Montgomery factor twice.
        let factor = montgomery_factor::<F>().square();
        let is_next = |(place, coefficient): ([usize; 3], F)| {
            let entry = stored.next().and_then(|entry| entry.split_at_checked(12));
            entry.is_some_and(|(at, value)| {
                at == place
                    .map(|index| (index as u32).to_le_bytes())
                    .as_flattened()
                    && integer::<F>(value) == (coefficient * factor).into_bigint()
            })
        };
        sizes == [self.wires, self.public_signals, self.domain_size]
            && constraints.chain(public_rows).all(is_next)
            && stored.next().is_none()
    }

    fn section(&self, number: usize) -> &[u8] {
        &self.bytes[self.sections[number].clone()]
    }

    /// The verifying key, and beta and delta in G1.
    fn header<E: Engine>(&self) -> Result<(VerifyingKey<E>, [E::G1Affine; 2]), Error> {
        let (header, size) = (self.section(HEADER), 2 * coordinate_bytes::<E::C1>());
        let part = |range: Range<usize>| &header[size * range.start..size * range.end];
        let [alpha_beta, beta_gamma, delta_g1, delta_g2] = [0..2, 2..6, 6..7, 7..9].map(part);
        let (alpha_beta, beta_gamma) = (self.points(alpha_beta, 2)?, self.points(beta_gamma, 2)?);
        let key = VerifyingKey {
            alpha_g1: alpha_beta[0],
            beta_g2: beta_gamma[0],
            gamma_g2: beta_gamma[1],
            delta_g2: self.points(delta_g2, 1)?[0],
            gamma_abc_g1: self.points(self.section(INPUTS), self.public_signals + 1)?,
        };
        Ok((key, [alpha_beta[1], self.points(delta_g1, 1)?[0]]))
    }

    fn points<C: Group>(&self, bytes: &[u8], count: usize) -> Result<Vec<Affine<C>>, Error> {
        if bytes.len() as u64 != count as u64 * points::point_bytes::<C>() as u64 {
            return Err(self.kind.malformed(WRONG_SIZE));
        }
        points::decode(bytes).map_err(|reason| self.kind.malformed(reason))
    }
}

fn find_sections(mut file: Cursor) -> Result<[Option<Range<usize>>; H + 1], Error> {
    let (kind, mut sections) = (file.kind, [const { None }; H + 1]);
    let (version, count) = (file.integer(4)?, file.integer(4)?);
    if version != 1 || count > MAX_SECTIONS {
        return Err(kind.malformed("it is not a .zkey of version 1"));
    }
    for _ in 0..count {
        let (number, length) = (file.integer(4)?, file.integer(8)?);
        let range = file.skip(length)?;
        if (sections.get_mut(number)).is_some_and(|section| section.replace(range).is_some()) {
            return Err(kind.malformed(format!("the .zkey has section {number} twice")));
        }
    }
    match file.rest.is_empty() {
        true => Ok(sections),
        false => Err(kind.malformed("there are extra bytes after its end")),
    }
}

fn moduli_of<E: Engine>() -> [Vec<u8>; 2] {
    [
        E::BaseField::MODULUS.to_bytes_le(),
        E::ScalarField::MODULUS.to_bytes_le(),
    ]
}

fn montgomery_factor<F: PrimeField>() -> F {
    F::from(2u64).pow([64 * F::BigInt::NUM_LIMBS as u64])
}

fn integer<F: PrimeField>(bytes: &[u8]) -> F::BigInt {
    let mut integer = F::BigInt::default();
    for (limb, bytes) in integer.as_mut().iter_mut().zip(bytes.as_chunks().0) {
        *limb = u64::from_le_bytes(*bytes);
    }
    integer
}

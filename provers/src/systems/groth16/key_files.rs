//! Tells the kinds of key file apart, and reads and writes our own.
//!
//! The integers, the version, the system and the statement are written as in `docs/formats.md`.
//!
//! A verifying key is `KEYPROOF-VKEY\0`, the version, the system and statement as in a proof, and
//! three lists of points: alpha; beta, gamma and delta in G2; one for the constant and one for each
//! public signal. A list is a `u32` count and the points as in a `.zkey`: x then y, each part
//! little-endian in Montgomery form and below the modulus, with zeros for infinity.
//!
//! A proving key is `KEYPROOF-PKEY\0` and the same; then the lists beta and delta in G1, A, B in
//! G1, B in G2, H and L of ark-groth16's `ProvingKey`; then the BLAKE3 of all before it.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};

use keyproof_ciphers::Cipher;

use super::curve::{Engine, on_curve};
use super::keys::Circuit;
use super::prover::{Compiled, Prove, Proving};
use super::quotient::Reduction;
use super::snarkjs::{self, Zkey};
use super::verifier::Verify;
use super::{Curve, ProvingKey, VerifyingKey, parallel, points};
use crate::files::encoding::{Reader, Writer};
use crate::files::source::Pass;
use crate::systems::cache;
use crate::{Error, FileKind, Progress, Source, Statement, StatementKind, System, Unit};

const MAX_FILE_GIB: u64 = 16;
const DIGEST_BYTES: usize = 32;

/// A file that is read once, so that it may be a pipe, and whose start tells its format.
struct SetupFile<'a> {
    file: Pass,
    path: &'a Path,
    start: Vec<u8>,
}

impl<'a> SetupFile<'a> {
    fn open(source: &'a Source) -> Result<Self, Error> {
        let (mut file, mut start, path) = (source.open_at(0)?, Vec::new(), source.name());
        let read = (&mut file).take(256).read_to_end(&mut start);
        read.map_err(Error::io(path))?;
        Ok(Self { file, path, start })
    }

    fn stream(self) -> impl Read + Send + use<> {
        BufReader::new(io::Cursor::new(self.start).chain(self.file))
    }

    fn whole(self, kind: FileKind) -> Result<Vec<u8>, Error> {
        Zkey::check_start(&self.start, kind)?;
        let (limit, mut bytes) = (MAX_FILE_GIB << 30, self.start);
        let length = self.file.length.unwrap_or(0);
        if length > limit || bytes.try_reserve_exact(length as usize).is_err() {
            let reason = format!("it is over {MAX_FILE_GIB} GiB, or does not fit in memory");
            return Err(kind.malformed(reason));
        }
        let read = self.file.take(limit).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(Error::io(self.path))
    }
}

pub(super) fn read_proving_key(
    source: &Source,
    progress: &dyn Progress,
) -> Result<ProvingKey, Error> {
    let (file, kind) = (SetupFile::open(source)?, FileKind::ProvingKey);
    progress.begin("reading the proving key", 1, Unit::Steps);
    if Zkey::starts(&file.start) {
        let zkey = Zkey::new(file.whole(kind)?, kind)?;
        let inner: Box<dyn Prove> =
            on_curve!(zkey.curve, E => Box::new(Proving::<E>::new(zkey.proving_key()?, false)));
        check_once(&*inner, &blake3::hash(&zkey.bytes), progress)?;
        let circuit = Circuit::Zkey(Arc::new(zkey));
        return Ok(ProvingKey { circuit, inner });
    }
    if snarkjs::starts_as_json(&file.start) {
        return Err(kind.malformed("it is JSON; the proving key of a ceremony is its .zkey"));
    }
    let hasher = Mutex::default();
    let mut reader = Reader::new(Hashed(file.stream(), &hasher), kind, source.name())?;
    let (curve, statement) = read_front(&mut reader)?;
    let inner: Box<dyn Prove> =
        on_curve!(curve, E => Box::new(read_own::<E>(reader, &hasher, &statement, progress)?));
    let circuit = Circuit::Named(statement);
    Ok(ProvingKey { circuit, inner })
}

/// Hashes what is read through it.
struct Hashed<'a, R>(R, &'a Mutex<blake3::Hasher>);

impl<R: Read> Read for Hashed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1
            .lock()
            .expect("no holder panics")
            .update(&buffer[..length]);
        Ok(length)
    }
}

/// Compiles the statement while the points are read, if it is small whatever the file says. A few
/// bytes can name a LowMC instance or a MAC that takes hours, so those wait for a caller to ask.
fn read_own<E: Engine>(
    mut reader: Reader<impl Read + Send>,
    hasher: &Mutex<blake3::Hasher>,
    statement: &Statement,
    progress: &dyn Progress,
) -> Result<Proving<E>, Error> {
    let is_listed = |cipher: &Cipher| Cipher::listed().any(|listed| listed == *cipher);
    let small =
        statement.kind() == StatementKind::Block && statement.cipher().is_some_and(is_listed);
    let compile = || small.then(|| Compiled::new(statement, Reduction::Arkworks));
    let read = || {
        let key = read_proving_points::<E>(&mut reader)?;
        let digest = hasher.lock().expect("no holder panics").finalize();
        let stated = reader.array::<DIGEST_BYTES>()?;
        reader.finish()?;

        if digest != stated {
            let reason = "it is damaged: it does not match its digest";
            return Err(FileKind::ProvingKey.malformed(reason));
        }
        check_once(&key, &digest, progress)?;
        key.prepared();
        Ok(key)
    };
    let (compiled, key) = parallel::join(compile, read);
    let key = key?;
    if let Some(compiled) = compiled {
        key.adopt(compiled?)?;
    }
    Ok(key)
}

fn entry(digest: &blake3::Hash) -> String {
    format!("checked-keys/{digest}")
}

pub(super) fn remember_as_checked(digest: &blake3::Hash) {
    cache::store(&entry(digest), &[]);
}

/// Checks a key's points, unless the cache says that a key with this digest has passed.
fn check_once(
    key: &dyn Prove,
    digest: &blake3::Hash,
    progress: &dyn Progress,
) -> Result<(), Error> {
    if !cache::path(&entry(digest)).is_some_and(|path| path.exists()) {
        progress.begin("checking the proving key", 1, Unit::Steps);
        key.check()
            .map_err(|reason| FileKind::ProvingKey.malformed(reason))?;
        remember_as_checked(digest);
    }
    Ok(())
}

pub(super) fn read_verifying_key(source: &Source) -> Result<VerifyingKey, Error> {
    fn checked<E: Engine>(key: ark_groth16::VerifyingKey<E>) -> Result<Box<dyn Verify>, Error> {
        points::check_verifying_key(&key)
            .map_err(|reason| FileKind::VerifyingKey.malformed(reason))?;
        Ok(Box::new(key))
    }
    let (file, kind) = (SetupFile::open(source)?, FileKind::VerifyingKey);
    let (inner, circuit) = if Zkey::starts(&file.start) {
        let zkey = Zkey::new(file.whole(kind)?, kind)?;
        let inner = on_curve!(zkey.curve, E => checked::<E>(zkey.verifying_key()?)?);
        (inner, Circuit::Zkey(Arc::new(zkey)))
    } else if snarkjs::starts_as_json(&file.start) {
        let json = snarkjs::read_json(file.stream()).map_err(|reason| kind.malformed(reason))?;
        let curve = snarkjs::key_curve(&json)?;
        let inner = on_curve!(curve, E => checked::<E>(snarkjs::read_key(&json)?)?);
        (inner, Circuit::Unknown)
    } else {
        let mut reader = Reader::new(file.stream(), kind, source.name())?;
        let (curve, statement) = read_front(&mut reader)?;
        let inner = on_curve!(curve, E => checked::<E>(read_verifying_points(&mut reader)?)?);
        reader.finish()?;
        (inner, Circuit::Named(statement))
    };
    Ok(VerifyingKey { circuit, inner })
}

pub(super) fn begin(kind: FileKind, curve: Curve, statement: &Statement) -> Writer {
    let mut writer = Writer::new(kind);
    System::Groth16(curve).write(&mut writer);
    statement.write(&mut writer);
    writer
}

fn read_front(reader: &mut Reader<impl Read>) -> Result<(Curve, Statement), Error> {
    match System::read(reader)? {
        System::Groth16(curve) => Ok((curve, Statement::read(reader)?)),
        system @ (System::Halo2 | System::Vole | System::VoleSmall) => {
            Err(reader.malformed(format!("{system} has no key files")))
        }
    }
}

pub(super) fn write_verifying_points<E: Engine>(
    key: &ark_groth16::VerifyingKey<E>,
    writer: &mut Writer,
) {
    points::write(writer, &[key.alpha_g1]);
    points::write(writer, &[key.beta_g2, key.gamma_g2, key.delta_g2]);
    points::write(writer, &key.gamma_abc_g1);
}

fn read_verifying_points<E: Engine>(
    reader: &mut Reader<impl Read>,
) -> Result<ark_groth16::VerifyingKey<E>, Error> {
    let (&[alpha_g1], &[beta_g2, gamma_g2, delta_g2]) =
        (&points::read(reader)?[..], &points::read(reader)?[..])
    else {
        return Err(reader.malformed("it has the wrong number of points"));
    };
    let gamma_abc_g1 = points::read(reader)?;
    Ok(ark_groth16::VerifyingKey {
        alpha_g1,
        beta_g2,
        gamma_g2,
        delta_g2,
        gamma_abc_g1,
    })
}

pub(super) fn write_proving_points<E: Engine>(key: &Proving<E>, writer: &mut Writer) {
    write_verifying_points(&key.vk, writer);
    points::write(writer, &key.beta_delta_g1);
    points::write(writer, &key.a.points);
    points::write(writer, &key.b_g1);
    points::write(writer, &key.b.points);
    points::write(writer, &key.h.points);
    points::write(writer, &key.l.points[key.vk.gamma_abc_g1.len()..]);
}

fn read_proving_points<E: Engine>(reader: &mut Reader<impl Read>) -> Result<Proving<E>, Error> {
    let vk = read_verifying_points(reader)?;
    let [beta_g1, delta_g1] = points::read(reader)?[..] else {
        return Err(reader.malformed("it has the wrong number of points"));
    };
    let key = ark_groth16::ProvingKey {
        vk,
        beta_g1,
        delta_g1,
        a_query: points::read(reader)?,
        b_g1_query: points::read(reader)?,
        b_g2_query: points::read(reader)?,
        h_query: points::read(reader)?,
        l_query: points::read(reader)?,
    };
    Ok(Proving::new(key, false))
}

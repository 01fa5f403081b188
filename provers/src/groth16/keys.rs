//! Proving and verifying keys, and their files.

use std::io::Read;
use std::path::Path;

use ark_ec::AffineRepr;
use keyproof_ciphers::Value;

use super::curve::{Engine, on_curve};
use super::prover::{Prove, Proving};
use super::verifier::Verify;
use super::{Curve, points};
use crate::claim::Instance;
use crate::encoding::{Reader, Writer};
use crate::proof::Window;
use crate::{Error, FileKind, Progress, Statement, System, Unit, cache};

/// The prover's half of a setup for one statement.
pub struct ProvingKey {
    pub(super) statement: Statement,
    pub(super) inner: Box<dyn Prove>,
}

/// The verifier's half of a setup for one statement.
pub struct VerifyingKey {
    pub(super) statement: Statement,
    pub(super) inner: Box<dyn Verify>,
}

impl ProvingKey {
    /// The statement that it proves.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Its curve.
    pub fn curve(&self) -> Curve {
        self.inner.curve()
    }

    /// The other half.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey {
            statement: self.statement.clone(),
            inner: self.inner.verifying_key(),
        }
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = begin(FileKind::ProvingKey, self.curve(), &self.statement);
        self.inner.write(&mut writer);
        let digest = blake3::hash(&writer.0);
        writer.bytes(digest.as_bytes());
        writer.0
    }

    /// Reads a key, and checks every point for curve and subgroup. The cache folder remembers the
    /// digest of a key that has passed, so the checks are made once.
    pub fn read(path: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self, Error> {
        let (path, kind) = (path.as_ref(), FileKind::ProvingKey);
        let file = std::fs::File::open(path).map_err(Error::io(path))?;
        progress.begin("reading the proving key", 1, Unit::Steps);
        let hasher = std::cell::RefCell::new(blake3::Hasher::new());
        let mut reader = Reader::new(Hashed(file, &hasher), kind, path)?;
        let (curve, statement) = read_front(&mut reader)?;
        let inner: Box<dyn Prove> =
            on_curve!(curve, E => Box::new(Proving::<E>::read(&mut reader)?));
        let digest = hasher.borrow().finalize();
        if digest != reader.array::<32>()? {
            return Err(kind.malformed("it is damaged: it does not match its digest"));
        }
        reader.finish()?;
        check_once(&*inner, &digest, progress)?;
        Ok(Self { statement, inner })
    }

    pub(crate) fn check_is_for(&self, statement: &Statement) -> Result<(), Error> {
        match self.statement == *statement {
            true => Ok(()),
            false => Err(Error::Usage(format!(
                "the proving key is for another circuit: {}, not {statement}",
                self.statement
            ))),
        }
    }

    /// Proves one window. `planned` is how many are still to come, this one included.
    pub(crate) fn prove(
        &self,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
        planned: usize,
    ) -> Result<Vec<u8>, Error> {
        self.inner.prove(statement, instance, secret, planned)
    }
}

/// Checks a key's points, unless the cache says that a key with this digest has passed.
pub(super) fn check_once(
    key: &dyn Prove,
    digest: &blake3::Hash,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let entry = format!("checked-keys/{digest}");
    if !cache::path(&entry).is_some_and(|path| path.exists()) {
        progress.begin("checking the proving key", 1, Unit::Steps);
        key.check()
            .map_err(|reason| FileKind::ProvingKey.malformed(reason))?;
        cache::store(&entry, &[]);
    }
    Ok(())
}

impl VerifyingKey {
    /// The statement that it verifies.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// Its curve.
    pub fn curve(&self) -> Curve {
        self.inner.curve()
    }

    /// The hash of its points, by which two parties can tell that they share a setup.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut writer = Writer::default();
        self.inner.write(&mut writer);
        blake3::derive_key("keyproof 1 setup fingerprint", &writer.0)
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = begin(FileKind::VerifyingKey, self.curve(), &self.statement);
        self.inner.write(&mut writer);
        writer.0
    }

    /// Reads a key, and refuses bad points and degenerate setups.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut reader = Reader::open(path.as_ref(), FileKind::VerifyingKey)?;
        let (curve, statement) = read_front(&mut reader)?;
        let inner: Box<dyn Verify> = on_curve!(curve, E => {
            let key = read_verifying_key::<E>(&mut reader)?;
            check_verifying_key(&key).map_err(|reason| reader.malformed(reason))?;
            Box::new(key)
        });
        reader.finish()?;
        Ok(Self { statement, inner })
    }

    pub(crate) fn verify<'a>(
        &self,
        system: System,
        statement: &Statement,
        mut windows: impl Iterator<Item = (Instance, &'a Window)>,
    ) -> Result<bool, Error> {
        let own = System::Groth16(self.curve());
        if (own, &self.statement) != (system, statement) {
            return Err(Error::Rejected(format!(
                "it proves {statement} with {system}, and the verifying key is for another \
                 circuit: {} with {own}",
                self.statement
            )));
        }
        let mut batch = Vec::new();
        let as_claimed = windows.all(|(instance, window)| {
            batch.push(window);
            instance.signals() == window.signals
        });
        Ok(as_claimed && self.inner.verify(&batch)?)
    }
}

fn begin(kind: FileKind, curve: Curve, statement: &Statement) -> Writer {
    let mut writer = Writer::new(kind);
    System::Groth16(curve).write(&mut writer);
    statement.write(&mut writer);
    writer
}

fn read_front(reader: &mut Reader<impl Read>) -> Result<(Curve, Statement), Error> {
    match System::read(reader)? {
        System::Groth16(curve) => Ok((curve, Statement::read(reader)?)),
        System::Halo2 => Err(reader.malformed("halo2 has no key files")),
    }
}

pub(super) fn write_verifying_key<E: Engine>(
    key: &ark_groth16::VerifyingKey<E>,
    writer: &mut Writer,
) {
    points::write(writer, &[key.alpha_g1]);
    points::write(writer, &[key.beta_g2, key.gamma_g2, key.delta_g2]);
    points::write(writer, &key.gamma_abc_g1);
}

pub(super) fn read_verifying_key<E: Engine>(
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

/// Says what is wrong with a key that has a bad point, or under which anyone could forge.
pub(crate) fn check_verifying_key<E: Engine>(
    key: &ark_groth16::VerifyingKey<E>,
) -> Result<(), &'static str> {
    let in_g1 = [&[key.alpha_g1][..], &key.gamma_abc_g1].concat();
    let in_g2 = [key.beta_g2, key.gamma_g2, key.delta_g2];
    points::check(&in_g1)?;
    points::check(&in_g2)?;
    if key.gamma_abc_g1.is_empty()
        || in_g1.iter().any(AffineRepr::is_zero)
        || in_g2.iter().any(AffineRepr::is_zero)
    {
        return Err("a point is zero, so the setup is degenerate");
    }
    if key.delta_g2.x == key.gamma_g2.x || key.delta_g2.x == E::G2Affine::generator().x {
        return Err(
            "delta is gamma or the generator, as in a setup with no phase-2 contribution, so anyone can forge proofs",
        );
    }
    Ok(())
}

/// Hashes what is read through it.
struct Hashed<'a>(std::fs::File, &'a std::cell::RefCell<blake3::Hasher>);

impl Read for Hashed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.borrow_mut().update(&buffer[..read]);
        Ok(read)
    }
}

//! One circuit on one curve, and the files that the peers read.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::PathBuf;
use std::process::Command;

use ark_ff::PrimeField;
use keyproof::ciphers::{Cipher, Key, Value};
use keyproof::gadgets::r1cs::R1cs;
use keyproof::gadgets::signals;
use keyproof::provers::groth16::{self, BareProof, Curve, ProvingKey};
use keyproof::provers::sealed::{SealedFile, Secret};
use keyproof::provers::{KeyFile, Proof, Prover, Silent, Statement, StatementKind, Verifier};

use crate::{BATCH, Outcome, timed};

const PLAINTEXT: u64 = 7;
const MIMC_WINDOW_BYTES: usize = 20 * 31;

/// A bit cipher's `block`, or a window of MiMC's `excerpt`.
pub struct Case {
    pub folder: PathBuf,
    pub key: ProvingKey,
    cipher: Cipher,
    /// The circuit's private input: the user's key, or the sealed file's.
    secret: Key,
}

impl Case {
    pub fn new(cipher: &str, curve: Curve) -> Outcome<Self> {
        let folder = PathBuf::from(format!("target/bench/{cipher}-on-{curve}"));
        fs::create_dir_all(&folder)?;
        let cipher: Cipher = cipher.parse()?;
        let kind = (cipher.field()).map_or(StatementKind::Block, |_| StatementKind::Excerpt);
        let statement = Statement::new(kind, &cipher)?;
        let mut case = Self {
            key: groth16::setup(&statement, curve, &Silent)?,
            secret: KeyFile::generate(&cipher).user_key()?.clone(),
            folder,
            cipher,
        };
        let value = case.cipher.key_domain().format(case.secret.expose());
        fs::write(case.folder.join("key"), value)?;
        fs::write(case.folder.join("pk"), case.key.to_bytes())?;
        if case.is_excerpt() {
            case.seal()?;
        }
        match curve {
            Curve::Bn254 => case.export::<ark_bn254::Fr>(&statement)?,
            _ => case.export::<ark_bls12_381::Fr>(&statement)?,
        }
        Ok(case)
    }

    pub fn is_excerpt(&self) -> bool {
        self.cipher.field().is_some()
    }

    pub fn prove(&self, key: &ProvingKey, windows: usize) -> Outcome<Proof> {
        let prover = Prover::new().groth16(key);
        if !self.is_excerpt() {
            return Ok(prover.block(&self.cipher, &self.secret, &PLAINTEXT.into())?);
        }
        let file = SealedFile::open(self.folder.join("sealed"))?;
        let secret = Secret::Key(KeyFile::read(self.folder.join("file.key"), None)?);
        let end = (windows * MIMC_WINDOW_BYTES) as u64;
        Ok(prover.excerpt(&file.unlock(&secret)?, 0, 0..end)?)
    }

    /// The milliseconds of a whole `prove block` command.
    pub fn prove_cold(&self) -> Outcome<f64> {
        let line = format!("prove block --key key --plaintext {PLAINTEXT} --pk pk -o proof");
        let ((), milliseconds) = timed(|| self.run(&line))?;
        self.verify(&Proof::read(self.folder.join("proof"))?)?;
        Ok(milliseconds)
    }

    pub fn verify(&self, proof: &Proof) -> Outcome {
        let key = self.key.verifying_key();
        let verifier = Verifier::new().groth16(&key).cipher(&self.cipher);
        let verifier = if self.is_excerpt() {
            verifier.file(self.folder.join("sealed"))
        } else {
            let plaintext = Value::from(PLAINTEXT);
            let ciphertext = self.cipher.with_key(&self.secret)?.encrypt(&plaintext)?;
            verifier.plaintext(plaintext).ciphertext(ciphertext)
        };
        Ok(verifier.verify(proof).map(drop)?)
    }

    fn run(&self, line: &str) -> Outcome {
        let output = Command::new(env!("CARGO_BIN_EXE_keyproof"))
            .args(line.split(' '))
            .args(["--cipher", self.cipher.name(), "--force"])
            .current_dir(&self.folder)
            .env("KEYPROOF_CACHE", "cache")
            .output()?;
        match output.status.success() {
            true => Ok(()),
            false => Err(String::from_utf8_lossy(&output.stderr).into()),
        }
    }

    fn seal(&mut self) -> Outcome {
        let text: Vec<u8> = (b' '..=b'~')
            .cycle()
            .take(BATCH * MIMC_WINDOW_BYTES)
            .collect();
        fs::write(self.folder.join("text"), text)?;
        let path = self.folder.join("file.key");
        if path.exists() {
            fs::remove_file(&path)?;
        }
        self.run("seal text --key key -o sealed")?;
        self.run("file-key sealed --key key -o file.key")?;
        let text = fs::read_to_string(path)?;
        let value = text.split_whitespace().last().ok_or("an empty key file")?;
        self.secret = Key::new(self.cipher.key_domain().parse(value)?);
        Ok(())
    }

    /// Writes the system, and the witness of the proof that `prove` makes.
    fn export<F: PrimeField>(&self, statement: &Statement) -> Outcome {
        let r1cs = R1cs::<F>::compile(&statement.netlist()?)?;
        let proof = BareProof::of(&self.prove(&self.key, 1)?, 0)?;
        let mut inputs = proof.signals()[r1cs.outputs()..].to_vec();
        inputs.extend(signals::split(
            self.cipher.key_domain(),
            self.secret.expose(),
        ));
        let witness = r1cs.witness(&inputs)?;
        let public = witness[1..=r1cs.public_signals()].iter().copied();
        assert!(public.map(Value::from_field).eq(proof.signals().to_vec()));
        let create = |name| File::create(self.folder.join(name)).map(BufWriter::new);
        r1cs.write(&mut create("circuit.r1cs")?)?;
        Ok(witness.write(&mut create("witness.wtns")?)?)
    }
}

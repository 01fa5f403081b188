use std::path::Path;

use keyproof_ciphers::Value;

use super::curve::on_curve;
use super::verifier::{read_proof, write_proof};
use super::{Curve, evm, snarkjs};
use crate::Error;
use crate::systems::job::Window;

const CHECKED: &str = "its points were checked when it was made";

/// One Groth16 proof and its public signals, as snarkjs and contracts take them. Unlike a
/// [`Proof`](crate::Proof), it does not say what the signals mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BareProof {
    pub(super) curve: Curve,
    pub(super) window: Window,
}

impl BareProof {
    /// Refuses a window whose points are bad.
    pub(crate) fn checked(curve: Curve, window: Window) -> Result<Self, Error> {
        on_curve!(curve, E => _ = read_proof::<E>(&window.bytes)?);
        Ok(Self { curve, window })
    }

    /// Reads snarkjs's `proof.json` and `public.json`, which must be on `curve`. It refuses bad
    /// points, values at or above the modulus, and JSON numbers that may have been rounded.
    pub fn read_snarkjs(
        proof: impl AsRef<Path>,
        signals: impl AsRef<Path>,
        curve: Curve,
    ) -> Result<Self, Error> {
        let read = |path: &Path| {
            snarkjs::read_json(keyproof_gadgets::host::open(path).map_err(Error::io(path))?)
                .map_err(|reason| Error::Usage(format!("{}: {reason}", path.display())))
        };
        let (proof, signals) = (read(proof.as_ref())?, read(signals.as_ref())?);
        let window = on_curve!(curve, E => Window {
            bytes: write_proof(&snarkjs::read_proof::<E>(&proof)?),
            signals: snarkjs::read_signals::<E>(&signals)?,
        });
        Ok(Self { curve, window })
    }

    /// The outputs, then the public inputs.
    pub fn signals(&self) -> &[Value] {
        &self.window.signals
    }

    /// The texts of snarkjs's `proof.json` and `public.json`.
    pub fn to_snarkjs(&self) -> [String; 2] {
        let proof = on_curve!(self.curve, E => {
            snarkjs::write_proof(&read_proof::<E>(&self.window.bytes).expect(CHECKED))
        });
        [proof, snarkjs::write_signals(self.signals())]
    }

    /// The points as the `bytes` that a verifier contract's `verify` and a bounty's `claim` take.
    pub fn to_evm_bytes(&self) -> Vec<u8> {
        on_curve!(self.curve, E => {
            evm::proof_bytes(&read_proof::<E>(&self.window.bytes).expect(CHECKED))
        })
    }

    /// The whole calldata, selector included, of a call to a verifier contract's `verifyProof`.
    pub fn to_calldata(&self) -> Vec<u8> {
        evm::calldata(self.curve, &self.to_evm_bytes(), self.signals())
    }
}

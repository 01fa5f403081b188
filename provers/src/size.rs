//! How large a statement's proof is, without proving it.

use crate::files::encoding::Writer;
use crate::{Error, FileKind, Statement, System};

/// The size of a proof of one window, from [`Statement::size`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProofSize {
    /// The length of the whole file, with no challenge.
    pub proof_bytes: u64,
    /// On a VOLE system, the bits that the prover commits to. Time and size grow with them.
    pub witness_bits: Option<usize>,
}

impl Statement {
    /// The size of its proof on a system that needs no setup. For `excerpt` and `openssl` it is
    /// that of one full window.
    pub fn size(&self, system: System) -> Result<ProofSize, Error> {
        system.check(self)?;
        let (form, mut head) = (self.form(system.edge()), Writer::new(FileKind::Proof));
        system.write(&mut head);
        self.write(&mut head);
        let head = head.string("").0.len() + system.salt_bytes() + self.relation.claim_bytes(form);
        let (window, witness_bits) = window_size(system, || self.relation.netlist(form))?;
        Ok(ProofSize {
            proof_bytes: head as u64 + window,
            witness_bits,
        })
    }
}

#[cfg_attr(not(any(feature = "halo2", feature = "vole")), allow(unused_variables))]
fn window_size(
    system: System,
    netlist: impl FnOnce() -> Result<keyproof_gadgets::netlist::Netlist, Error>,
) -> Result<(u64, Option<usize>), Error> {
    match system {
        #[cfg(feature = "halo2")]
        System::Halo2 => Ok((crate::systems::halo2::window_bytes(&netlist()?)?, None)),
        #[cfg(feature = "vole")]
        System::Vole | System::VoleSmall => {
            let (bytes, bits) = crate::systems::vole::Vole::of(system).measure(&netlist()?)?;
            Ok((bytes, Some(bits)))
        }
        #[cfg(not(feature = "halo2"))]
        System::Halo2 => Err(system.left_out()),
        #[cfg(not(feature = "vole"))]
        System::Vole | System::VoleSmall => Err(system.left_out()),
        System::Groth16(_) => Err(Error::Usage(format!(
            "{system} has a size in constraints; see `Statement::r1cs`"
        ))),
    }
}

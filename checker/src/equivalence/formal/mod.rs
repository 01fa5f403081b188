//! Proves that a cipher's netlist, as `export verilog` writes it, equals a core.
//!
//! Yosys turns both into gates. A miter is a circuit that is true when the two differ, and Yosys's
//! ABC shows that it never is. With a `states` port the proof is an induction: each round starts
//! from equal states, so a solver never meets more than one round.

mod aig;
mod design;
mod drive;
mod frame;
mod proof;
mod sbox;
mod shift;
mod yosys;

use std::time::Duration;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::verilog;

use super::tool::Scratch;
use super::{Core, Difference, Error, Finding, Implementation, Obligation, Status};
use design::Design;
use proof::Proof;
use yosys::Hierarchy;

/// What became of one part of the proof.
enum Outcome {
    Proved,
    Undecided(String),
    Differs(Box<Difference>),
}

impl Outcome {
    fn out_of_time(timeout: Duration) -> Self {
        Self::Undecided(format!(
            "the solver found no answer in {} s",
            timeout.as_secs()
        ))
    }

    fn obligation(&self, part: &str) -> Obligation {
        let (status, detail) = match self {
            Self::Proved => (Status::Proved, None),
            Self::Undecided(reason) => (Status::Undecided, Some(reason.clone())),
            Self::Differs(_) => (Status::Differs, None),
        };
        Obligation {
            part: part.to_owned(),
            status,
            detail,
        }
    }
}

pub fn prove(
    cipher: &Cipher,
    netlist: &Netlist,
    core: &Core,
    timeout: Duration,
) -> Result<Finding, Error> {
    let scratch = Scratch::new(timeout)?;
    let file = scratch.write("netlist.v", verilog::export(cipher)?)?;
    let mut exported = Core::new(vec![file], &verilog::module_name(cipher));
    let rounds = netlist.round_states().len();
    exported.ports.states = (rounds > 0).then(|| "states".into());
    let (ours, theirs) = rayon::join(
        || Hierarchy::of(&exported, timeout),
        || Hierarchy::of(core, timeout),
    );
    let (ours, theirs) = (ours?, theirs?);

    let mut obligations = Vec::new();
    if let Some(module) = &core.sbox {
        let table = verilog::table_name(cipher, 0);
        if !ours.modules.contains_key(&table) {
            return Err(Error::Usage(format!("{cipher} has no S-box")));
        }
        let table = Design::flatten(&ours, &table)?;
        for sbox in theirs.copies_of(module)? {
            obligations.push(sbox::prove(
                &table,
                &Design::flatten(&theirs, sbox)?,
                timeout,
            )?);
        }
    }

    let proof = Proof {
        cipher,
        netlist,
        ours: (&exported, &Design::flatten(&ours, ours.top())?),
        theirs: (core, &Design::flatten(&theirs, theirs.top())?),
        timeout,
    };
    let mut whole = Outcome::Proved;
    let by_rounds = rounds > 0 && core.ports.states.is_some() && core.clock.is_none();
    if by_rounds {
        for round in 1..=rounds {
            whole = proof.round(round)?;
            obligations.push(whole.obligation(&format!("round {round}")));
            if !matches!(whole, Outcome::Proved) {
                break;
            }
        }
    } else {
        whole = proof.whole_cipher()?;
    }
    obligations.push(whole.obligation("whole cipher"));

    let worst = obligations.iter().map(|part| part.status).max();
    let method = if by_rounds {
        "Yosys, by induction on the rounds"
    } else {
        "Yosys"
    };
    let mut finding = Finding::new(
        Implementation::Formal,
        worst.unwrap_or(Status::Undecided),
        method,
    );
    finding.obligations = obligations;
    if let Outcome::Differs(difference) = whole {
        finding.difference = Some(*difference);
    }
    Ok(finding)
}

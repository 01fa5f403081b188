//! keyproof's verifier, for the page and the npm package. `typescript/src/verify/machine.ts` is
//! the other half. An instance checks one proof, and can then be asked for its documents.

mod check;
mod host;
mod report;

use std::sync::OnceLock;

use keyproof_provers::sealed::{Document, Documents};
use serde_json::json;

use check::{Cause, Refusal};

/// Set only once the proof has passed.
static DOCUMENTS: OnceLock<Documents> = OnceLock::new();

/// Checks the host's inputs, and replies with the verdict.
#[allow(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn keyproof_verify() {
    std::panic::set_hook(Box::new(|panic| {
        host::reply(&report::refusal(&Refusal::unchecked(Cause::Failed, panic)));
    }));
    host::reply(&match check::run() {
        Ok((head, verified)) => {
            let report = report::valid(&head, &verified);
            verified.documents.map(|found| DOCUMENTS.set(found));
            report
        }
        Err(refusal) => report::refusal(&refusal),
    });
}

/// Hands over up to `limit` shown bytes of the document with this member number, or of every
/// document if that is negative. It replies with null, or with why they must be thrown away.
#[allow(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn keyproof_read(member: i32, limit: f64) {
    let documents = DOCUMENTS.get().expect("a valid proof has documents");
    let limit = |document: &Document| match usize::try_from(member) {
        Ok(member) if member != document.member() => 0,
        _ => limit as u64,
    };
    let read = documents.read(&host::Reporter, limit, |place, start, bytes| {
        host::hand_over(documents.list()[place].member(), start, bytes);
        Ok(())
    });
    host::reply(&read.map_or_else(|error| report::refusal(&error.into()), |()| json!(null)));
}

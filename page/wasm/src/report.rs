//! Verdicts as JSON, with bytes in hex.

use keyproof_provers::sealed::Document;
use keyproof_provers::{ProofHead, System, Verified};
use serde_json::{Value as Json, json};

use crate::check::{Cause, Refusal};

fn claim(head: &ProofHead) -> Json {
    let system = match head.system() {
        System::Groth16(_) => "groth16".into(),
        System::VoleSmall => "vole".into(),
        other => other.to_string(),
    };
    json!({
        "statement": head.statement().kind().to_string(),
        "system": system,
        "cipher": head.statement().subject_name(),
        "identity": head.claim().identity().map(hex::encode),
        "hasChallenge": !head.challenge().is_empty(),
    })
}

fn part(start: u64, bytes: &[u8]) -> Json {
    json!({ "start": start, "hex": hex::encode(bytes) })
}

fn document(document: &Document) -> Json {
    let name = document.name_fragments().iter();
    let ranges = document.ranges().into_iter();
    json!({
        "member": document.member(),
        "nameLength": document.name_length(),
        "nameParts": Json::from_iter(name.map(|shown| part(shown.start, &shown.bytes))),
        "length": document.length(),
        "namedAsTextVersion": document.is_named_as_a_text_version(),
        "ranges": Json::from_iter(ranges.map(|range| json!({ "start": range.start, "end": range.end }))),
    })
}

pub(crate) fn valid(head: &ProofHead, verified: &Verified) -> Json {
    let documents = verified.documents.iter().flat_map(|found| found.list());
    // An OpenSSL or age file has no members, and what it discloses is all in the proof.
    let passage = (verified.disclosed.as_ref()).filter(|_| verified.documents.is_none());
    json!({
        "verdict": "valid",
        "claim": claim(head),
        "fresh": verified.fresh,
        "documents": Json::from_iter(documents.map(document)),
        "passage": passage.map(|shown| part(shown.range.start, &shown.bytes)),
    })
}

pub(crate) fn refusal(refusal: &Refusal) -> Json {
    let cause = match refusal.cause {
        Cause::FalseProof => "false-proof",
        Cause::OtherFile => "other-file",
        Cause::OtherChallenge => "other-challenge",
        Cause::OtherIdentity => "other-identity",
        Cause::DamagedFile => "damaged-file",
        Cause::NotAProof => "not-a-proof",
        Cause::ProofCutShort => "proof-cut-short",
        Cause::MalformedProof => "malformed-proof",
        Cause::NoFile => "no-file",
        Cause::FileCutShort => "file-cut-short",
        Cause::MalformedFile => "malformed-file",
        Cause::Newer => "newer",
        Cause::NeedsCommand => "needs-command",
        Cause::Unreadable => "unreadable",
        Cause::Failed => "failed",
    };
    json!({
        "verdict": if refusal.is_verdict { "invalid" } else { "unchecked" },
        "cause": cause,
        "detail": refusal.detail,
        "claim": refusal.head.as_deref().map(claim),
        "fileIdentity": refusal.file_identity.map(hex::encode),
    })
}

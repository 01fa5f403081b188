//! Records that were changed behind the digest's back, which the fuzzer of whole files cannot reach.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;
use crate::sealed::{SealedFile, Secret, Sources};
use crate::{Existing, KeyFile, Output, Silent};

#[test]
fn a_changed_record_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    let (memo, sealed) = (folder.path().join("memo"), folder.path().join("sealed"));
    std::fs::write(&memo, "from Ann to Bo, with thanks").unwrap();
    let cipher = "aes-256".parse().unwrap();
    let secret = Secret::Key(KeyFile::generate(&cipher));
    let output = Output::create(&sealed, Existing::Refuse).unwrap();
    let sources = Sources::collect(&[memo]).unwrap();
    sources.seal(&secret, output, &Silent).unwrap();
    let file = SealedFile::open(&sealed).unwrap();
    let unlocked = file.unlock(&secret).unwrap();
    let prover = Prover::new().system(System::Vole);
    let plan = prover.plan_excerpt(&unlocked, 0.into(), &(3..20).into());
    let mut job = WindowJob::new(plan.unwrap()).unwrap();
    let prove = |job: &WindowJob| job.prove(0..1, &Silent, |_| Ok(())).is_ok();
    assert!(prove(&job));

    let (record, mut rng) = (job.records[0].clone(), StdRng::seed_from_u64(1));
    let mut refused = 0;
    for at in 0..record.len() {
        job.records[0] = record[..at].to_vec();
        assert!(!prove(&job), "cut at {at}");
        for byte in [0, 0xff, record[at] ^ 1, rng.r#gen()] {
            job.records[0].clone_from(&record);
            job.records[0][at] = byte;
            refused += usize::from(!prove(&job));
        }
    }
    assert!(refused > record.len());
}

//! Jobs, and the parts that are made of them.

use keyproof::ciphers::{Cipher, Key};
use keyproof::provers::sealed::{SealedFile, Secret};
use keyproof::provers::{Error, KeyFile, Prover, Silent, Source, System, WindowJob};

use crate::handwritten::Sealer;
use crate::sample::Cutter;
use crate::{fuzz, unless_malformed};

type Take<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

fn collect<T>(write: impl FnOnce(Take) -> Result<T, Error>) -> Result<Vec<u8>, Error> {
    let mut file = Vec::new();
    write(&mut |bytes| {
        file.extend(bytes);
        Ok(())
    })?;
    Ok(file)
}

fn job() -> WindowJob {
    let (cipher, key): (Cipher, _) = ("aes-256".parse().unwrap(), Key::new(5.into()));
    let sealed = Sealer::new(&cipher, 5).seal(&[(b"memo", b"from Ann to Bo")]);
    let file = SealedFile::read(Source::bytes(sealed)).unwrap();
    let secret = Secret::Key(KeyFile::new(&cipher, key).unwrap());
    let (unlocked, prover) = (
        file.unlock(&secret).unwrap(),
        Prover::new().system(System::Vole),
    );
    WindowJob::new(
        prover
            .plan_excerpt(&unlocked, 0.into(), &(3..9).into())
            .unwrap(),
    )
    .unwrap()
}

#[test]
fn a_changed_job_is_refused() {
    let original = job();
    let bytes = collect(|take| original.write(take)).unwrap();
    let mut file = Cutter::new(&bytes);
    _ = (
        file.statement(),
        file.string(),
        file.bytes(16 + 32),
        file.integer(4),
    );
    _ = (
        file.integer(8),
        file.string(),
        file.string(),
        file.bytes(32),
    );
    _ = (file.integer(4), file.bytes(32), file.bytes(32));
    fuzz(&[file.finish()], |_, mutant| {
        let read = unless_malformed(WindowJob::read(&Source::bytes(mutant.to_vec())));
        assert_eq!(read.is_some(), mutant == bytes);
        read.is_some()
    });
}

#[test]
fn a_changed_part_is_refused() {
    let job = job();
    let part = collect(|take| job.prove(0..1, &Silent, take)).unwrap();
    let mut file = Cutter::new(&part);
    file.bytes(32);
    _ = (
        file.integer(4),
        file.integer(4),
        file.string(),
        file.bytes(32),
    );
    fuzz(&[file.finish()], |_, mutant| {
        let parts = [Source::bytes(mutant.to_vec())];
        let assembled = collect(|take| job.assemble(&parts, take)).is_ok();
        assert_eq!(assembled, mutant == part);
        assembled
    });
}

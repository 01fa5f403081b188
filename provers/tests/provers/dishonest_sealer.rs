use std::fs;
use std::path::Path;

use keyproof_ciphers::{Cipher, Key};
use keyproof_provers::sealed::{ExtractOptions, Renamed, SealedFile, Secret, Sources};
use keyproof_provers::{Claim, Error, Existing, Output, Progress, Prover, Silent, Unit, Verifier};

use crate::handwritten::{Sealer, string};
use crate::{EXCERPT_SETUP, Folder, MEMBER_SETUP, cipher, secret, text};

fn open(path: &Path, secret: &Secret, into: &Path) -> Result<Vec<Renamed>, Error> {
    SealedFile::open(path)?
        .unlock(secret)?
        .extract(into, &ExtractOptions::new(), &Silent)
}

fn files_under(folder: &Path) -> usize {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .filter(|e| e.as_ref().unwrap().file_type().is_file())
        .count()
}

#[test]
fn a_file_written_from_the_docs_opens_with_every_sealing_cipher() {
    for cipher in Cipher::listed().filter(Cipher::may_seal) {
        let (folder, content) = (Folder::new(), text(1001));
        let file =
            Sealer::new(&cipher, 5).seal(&[(b"empty", b""), ("d/é 字".as_bytes(), &content)]);
        assert!(
            open(
                &folder.write("s", &file),
                &secret(&cipher, 5),
                &folder.path("out")
            )
            .unwrap()
            .is_empty()
        );
        assert_eq!(
            fs::read(folder.path("out/d/é 字")).unwrap(),
            content,
            "{cipher}"
        );
        assert_eq!(fs::read(folder.path("out/empty")).unwrap(), b"");
    }
}

#[test]
fn hostile_names_all_open_and_stay_inside() {
    let (folder, aes) = (Folder::new(), cipher("aes-128"));
    let (absolute, long, deep) = (
        folder.path("escaped"),
        [b'x'; 4096],
        [b"a/".repeat(99), b"z".into()].concat(),
    );
    let names: [&[u8]; 14] = [
        b"../escaped",
        absolute.to_str().unwrap().as_bytes(),
        b"a/../../escaped",
        b"twice",
        b"twice",
        b"twice/under",
        b"",
        b".",
        b"..",
        b"bell\x07\x1b[2J\0",
        b"\xff\xfe",
        &long,
        &deep,
        b"member-4-twice",
    ];
    let contents: Vec<[u8; 1]> = (0..14).map(|i| [i]).collect();
    let members: Vec<(&[u8], &[u8])> = names
        .into_iter()
        .zip(contents.iter().map(|c| &c[..]))
        .collect();
    let path = folder.write("s", Sealer::new(&aes, 5).seal(&members));
    let renamed = open(&path, &secret(&aes, 5), &folder.path("out")).unwrap();

    let numbers: Vec<usize> = renamed.iter().map(|renamed| renamed.member).collect();
    assert_eq!(numbers, [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    for Renamed { member, path, .. } in &renamed {
        assert!(!path.contains(char::is_control));
        assert_eq!(
            fs::read(folder.path("out").join(path)).unwrap(),
            contents[*member]
        );
    }
    assert_eq!(
        (
            files_under(&folder.path("out")),
            files_under(&folder.path(""))
        ),
        (14, 15)
    );
    let file = SealedFile::open(&path).unwrap();
    let unlocked = file.unlock(&secret(&aes, 5)).unwrap();
    let error = Prover::new().member(&unlocked, "twice").unwrap_err();
    assert!(error.to_string().contains("members 3 and 4"));
}

#[test]
fn a_reader_refuses_a_cipher_that_may_not_seal() {
    let folder = Folder::new();
    let path = folder.write(
        "s",
        Sealer::new(&cipher("lowmc-128-128-1-1"), 5).seal(&[(b"a", b"b")]),
    );
    assert!(
        SealedFile::open(path)
            .err()
            .unwrap()
            .to_string()
            .contains("not allowed")
    );
}

#[test]
fn no_changed_cut_or_extended_file_opens() {
    let (folder, aes) = (Folder::new(), cipher("aes-128"));
    let file = Sealer::new(&aes, 5).seal(&[(b"a", b"first"), (b"b", b"second")]);
    let flipped = (0..8 * file.len()).map(|bit| {
        let mut changed = file.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        changed
    });
    let cut = (0..file.len()).map(|length| file[..length].to_vec());
    for changed in flipped.chain(cut).chain([[&file[..], &[0]].concat()]) {
        assert!(
            open(
                &folder.write("s", &changed),
                &secret(&aes, 5),
                &folder.path("out")
            )
            .is_err()
        );
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_header_past_the_limits_is_refused() {
    let folder = Folder::new();
    let refusal = |rest: &[&[u8]]| {
        let file = [
            b"KEYPROOF-SEAL\0\0\x01",
            &string(b"aes-128")[..],
            &[0; 32],
            &rest.concat(),
            &[0; 64],
        ]
        .concat();
        SealedFile::open(folder.write("s", &file))
            .err()
            .unwrap()
            .to_string()
    };
    let huge = [&[0, 0][..], &(1u64 << 50).to_be_bytes()].concat();
    assert!(refusal(&[&[0], &[0xff; 4]]).contains("number of members"));
    assert!(refusal(&[&[0, 0, 0, 0, 1, 0, 0], &[0xff; 8]]).contains("length of a member"));
    assert!(refusal(&[&[0, 0, 0, 0, 2], &huge, &huge]).contains("add up"));
    assert!(refusal(&[&[1], &[0xff; 12]]).contains("Argon2's memory"));
    assert!(refusal(&[&[1], &[0; 12]]).contains("Argon2 refuses"));
    let newer = SealedFile::open(folder.write("s", b"KEYPROOF-SEAL\0\0\x02"))
        .err()
        .unwrap();
    assert!(newer.to_string().contains("upgrade"));
}

#[test]
fn an_overfull_field_chunk_opens_as_it_was_proved() {
    let (folder, mimc, content) = (Folder::new(), cipher("mimc5-bn254"), text(100));
    let sealer = Sealer {
        high_bits: 3,
        ..Sealer::new(&mimc, 5)
    };
    let path = folder.write("s", sealer.seal(&[(b"a", &content)]));
    open(&path, &secret(&mimc, 5), &folder.path("out")).unwrap();
    assert_eq!(fs::read(folder.path("out/a")).unwrap(), content);

    let file = SealedFile::open(&path).unwrap();
    let unlocked = file.unlock(&secret(&mimc, 5)).unwrap();
    let proof = Prover::new()
        .groth16(&MEMBER_SETUP)
        .member(&unlocked, 0)
        .unwrap();
    let verified = Verifier::new()
        .groth16(&MEMBER_SETUP.verifying_key())
        .file(&path)
        .verify(&proof)
        .unwrap();
    assert_eq!(verified.disclosed.unwrap().bytes, content);
    let refusal = Prover::new()
        .groth16(&EXCERPT_SETUP)
        .excerpt(&unlocked, 0, 3..9)
        .unwrap_err();
    assert!(refusal.to_string().contains("more than 31 bytes"));
}

#[test]
fn one_key_tells_nothing_of_another() {
    let (folder, mimc) = (Folder::new(), cipher("mimc5-bn254"));
    let sealer = Sealer::new(&mimc, 5);
    let file =
        SealedFile::open(folder.write("s", sealer.seal(&[(b"a", b"x"), (b"b", b"x")]))).unwrap();
    let unlocked = file.unlock(&secret(&mimc, 5)).unwrap();
    let proof = Prover::new()
        .groth16(&MEMBER_SETUP)
        .member(&unlocked, 0)
        .unwrap();
    let Claim::Member { key, .. } = proof.claim() else {
        panic!()
    };
    assert!(*key == sealer.member_key(0) && *key != sealer.member_key(1));

    // A `block` proof under the user's key would disclose this, for any plaintext that is asked.
    let answer = mimc
        .with_key(&Key::new(5.into()))
        .unwrap()
        .encrypt(&sealer.member_key_input(1, 0))
        .unwrap();
    assert_ne!(&answer, sealer.member_key(1).expose());
    assert!(unlocked.file_key().user_key().is_err());

    let other = folder.seal("other", &secret(&mimc, 5), &[b"x"]);
    let published = Secret::Key(unlocked.file_key());
    assert!(file.unlock(&published).is_ok());
    assert!(matches!(other.unlock(&published), Err(Error::WrongKey(_))));
}

/// Rewrites a file when a stage begins.
struct Meddler(&'static str, std::path::PathBuf, Vec<u8>);

impl Progress for Meddler {
    fn begin(&self, stage: &'static str, _: u64, _: Unit) {
        if stage == self.0 {
            fs::write(&self.1, &self.2).unwrap();
        }
    }
}

#[test]
fn a_file_that_changes_midway_leaves_no_output() {
    let (folder, secret) = (Folder::new(), secret(&cipher("aes-128"), 5));
    for new in ["ab", "abcd"] {
        let sources = Sources::collect(&[folder.write("0", b"abc")]).unwrap();
        let output = Output::create(folder.path("s"), Existing::Refuse).unwrap();
        let error = sources.seal(
            &secret,
            output,
            &Meddler("sealing", folder.path("0"), new.into()),
        );
        assert!(error.err().unwrap().to_string().contains("changed while"));
        assert_eq!(files_under(&folder.path("")), 1);
    }
    let file = folder.seal("s", &secret, &[b"abc"]);
    let mut changed = fs::read(folder.path("s")).unwrap();
    *changed.last_mut().unwrap() ^= 1;
    let meddler = Meddler("opening", folder.path("s"), changed);
    let error =
        file.unlock(&secret)
            .unwrap()
            .extract(folder.path("out"), &ExtractOptions::new(), &meddler);
    assert!(matches!(error, Err(Error::Damaged)));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

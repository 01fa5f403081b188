//! What earlier releases wrote. See `tests/fixtures/README.md`.

use std::path::Path;

use keyproof::ciphers::Cipher;

use crate::sandbox::{Sandbox, repository};

const MEMBERS: [&str; 2] = ["papers/memo.txt", "papers/notes/numbers.txt"];

pub fn copy() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), repository("tests/fixtures/v1"));
    let top = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in top
        .filter(|path| path.is_file())
        .chain(MEMBERS.map(|name| folder.join(name)))
    {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
        sandbox.write(name, std::fs::read(&path).unwrap());
    }
    sandbox
}

/// A copy of the fixtures, and the commands that start with this word.
fn commands(word: &str) -> (Sandbox, Vec<String>) {
    let sandbox = copy();
    let text = String::from_utf8(sandbox.read("commands.txt")).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(word));
    let lines: Vec<_> = lines.map(String::from).collect();
    assert!(!lines.is_empty());
    (sandbox, lines)
}

#[test]
fn every_fixture_is_in_a_command() {
    let (sandbox, lines) = commands("");
    let words: Vec<_> = lines
        .iter()
        .flat_map(|line| line.split(' '))
        .map(Path::new)
        .collect();
    for path in sandbox.listing() {
        let is_ours = path.extension().is_some_and(|extension| extension != "txt");
        assert!(
            !is_ours || words.contains(&Path::new(path.file_name().unwrap())),
            "{path:?}"
        );
    }
    for cipher in Cipher::listed().filter(Cipher::may_seal) {
        assert!(
            sandbox.path(&format!("{cipher}.sealed")).exists(),
            "{cipher}"
        );
    }
    let is_run = |line: &String| {
        ["open ", "verify ", "prove "]
            .iter()
            .any(|word| line.starts_with(word))
    };
    assert!(lines.iter().all(is_run));
}

#[test]
fn sealed_files_open_whole() {
    let (sandbox, lines) = commands("open ");
    for (number, line) in lines.iter().enumerate() {
        sandbox.ok(&format!("{line} -o {number}"));
        for name in MEMBERS {
            assert_eq!(
                sandbox.read(&format!("{number}/{name}")),
                sandbox.read(name),
                "{line}"
            );
        }
    }
}

#[test]
fn proofs_verify_and_disclose_what_was_sealed() {
    let (sandbox, lines) = commands("verify ");
    let [memo, numbers] = MEMBERS.map(|name| String::from_utf8(sandbox.read(name)).unwrap());
    for line in lines {
        let verdict = sandbox.json(&line);
        let disclosed = match verdict["statement"].as_str().unwrap() {
            "member" => Some(&memo[..]),
            "excerpt" => Some(&numbers[5..690]),
            "openssl" => Some(&numbers[16..64]),
            _ => None,
        };
        assert_eq!(verdict["valid"], true);
        assert_eq!(verdict["text"].as_str(), disclosed, "{line}");
    }
}

#[test]
fn vole_proofs_and_disclosures_verify() {
    let (sandbox, folder) = (copy(), repository("tests/fixtures/vole-and-disclosures"));
    let commands = std::fs::read_to_string(folder.join("commands.txt")).unwrap();
    for line in commands.lines() {
        let name = line.split(' ').nth(1).unwrap();
        sandbox.write(name, std::fs::read(folder.join(name)).unwrap());
        assert_eq!(sandbox.json(line)["valid"], true);
    }
    assert_eq!(
        folder.read_dir().unwrap().count(),
        1 + commands.lines().count()
    );
}

/// The files of `v2` among those of `v1`, and its commands.
fn version_2() -> (Sandbox, Vec<String>) {
    let sandbox = copy();
    for entry in repository("tests/fixtures/v2").read_dir().unwrap() {
        let entry = entry.unwrap();
        sandbox.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    let text = String::from_utf8(sandbox.read("commands.txt")).unwrap();
    (sandbox, text.lines().map(String::from).collect())
}

/// Makes a proof or a Groth16 key of version 1 say that it is of version 2, or the reverse.
fn relabel(sandbox: &Sandbox, name: &str) {
    let mut bytes = sandbox.read(name);
    bytes[18] ^= 3;
    sandbox.write(name, bytes);
}

/// The command passes, and fails once its proof, its key or both name the other version.
fn assert_is_bound_to_its_version(sandbox: &Sandbox, line: &str, version: u64) {
    let verdict = sandbox.json(line);
    assert_eq!(verdict["valid"], true);
    assert_eq!(verdict["circuit_version"], version);
    let find = |suffix| line.split(' ').find(|word| word.ends_with(suffix));
    let proof = find(".proof").unwrap();
    let steps = find(".vk").map_or(vec![proof], |key| vec![proof, key, proof]);
    for name in steps {
        relabel(sandbox, name);
        assert_eq!(
            sandbox.run(line).status,
            1,
            "{line}, with {name} relabelled"
        );
    }
}

#[test]
fn version_2_proofs_verify_and_do_not_pass_for_version_1() {
    let (sandbox, lines) = version_2();
    for line in &lines {
        assert_is_bound_to_its_version(&sandbox, line, 2);
    }
    let names = repository("tests/fixtures/v2").read_dir().unwrap();
    let proofs =
        names.filter(|entry| entry.as_ref().unwrap().path().extension() == Some("proof".as_ref()));
    assert_eq!(proofs.count(), lines.len());
}

#[test]
fn version_1_proofs_and_keys_do_not_pass_for_version_2() {
    let (sandbox, mut lines) = commands("verify ");
    lines.retain(|line| line.contains(" toy-") || line.contains(" block-aes-128-bls"));
    assert_eq!(lines.len(), 3);
    for line in &lines {
        assert_is_bound_to_its_version(&sandbox, line, 1);
    }
}

#[test]
fn a_relabelled_proving_key_does_not_prove_the_other_versions_circuit() {
    let (sandbox, _) = version_2();
    sandbox.write("x.hex", "53");
    let prove = "prove circuit mixed.txt --secret 0=x.hex --public 1=00 --pk pk -o proof";
    for version in [1, 2] {
        sandbox.ok(&format!(
            "setup circuit mixed.txt --secret 0 --circuit-version {version} --pk pk --vk vk --force"
        ));
        assert_eq!(sandbox.json(prove)["circuit_version"], version);
        sandbox.ok("verify proof --file mixed.txt --vk vk --output 0=ed");
        std::fs::remove_file(sandbox.path("proof")).unwrap();
        relabel(&sandbox, "pk");
        sandbox.fails(prove, 2, "key");
    }
}

#[test]
fn proofs_about_other_tools_files_verify() {
    let (sandbox, folder) = (Sandbox::new(), repository("tests/fixtures/other-files"));
    let mut proofs = 0;
    for entry in folder.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        sandbox.write(&name, std::fs::read(folder.join(&name)).unwrap());
        proofs += usize::from(name.ends_with(".proof"));
    }
    let commands = String::from_utf8(sandbox.read("commands.txt")).unwrap();
    assert_eq!(commands.lines().count(), proofs);
    for line in commands.lines() {
        assert_eq!(sandbox.json(line)["valid"], true);
    }
}

#[test]
fn proving_keys_prove_under_their_verifying_keys() {
    let (sandbox, lines) = commands("prove ");
    for line in lines {
        let made = sandbox.json(&line);
        let [cipher, curve, ciphertext] =
            ["cipher", "curve", "ciphertext"].map(|field| made[field].as_str().unwrap());
        sandbox.ok(&format!(
            "verify again.proof --vk toy-{curve}.vk --cipher {cipher} --plaintext 7 --ciphertext {ciphertext}"
        ));
    }
}

/// Each binary file has its format's version after the magic. In proofs and Groth16 keys, the
/// system's byte and the circuit's version follow.
#[test]
fn a_later_version_of_any_file_asks_for_an_upgrade() {
    let sandbox = copy();
    let (format, circuit) = (15, 18);
    for (name, places) in [
        ("aes-256.key", &["keyproof-key ".len()][..]),
        ("aes-256.sealed", &[format]),
        ("key-halo2.proof", &[format, circuit]),
        ("toy-bn254.vk", &[format, circuit]),
        ("toy-bn254.pk", &[format, circuit]),
    ] {
        for &place in places {
            let mut bytes = sandbox.read(name);
            // There are two circuit versions.
            bytes[place] += if place == circuit { 2 } else { 1 };
            sandbox.write("later", bytes);
            sandbox.fails("inspect later", 2, "upgrade keyproof");
        }
    }
}

/// A job of one release may meet the workers of another, and their parts its assembler.
fn check_stored_job(cipher: &str, windows: usize) {
    let (sandbox, folder) = (copy(), repository("tests/fixtures/jobs"));
    for kind in ["job", "part"] {
        let stored = std::fs::read(folder.join(format!("{cipher}.{kind}")));
        sandbox.write(kind, stored.unwrap());
    }
    sandbox.ok(&format!("windows prove job --window 0..{windows} -o fresh"));
    for part in ["part", "fresh"] {
        sandbox.ok(&format!("windows assemble job {part} --force -o proof"));
        let shown = sandbox.ok(&format!(
            "verify proof --file {cipher}.sealed --name papers/memo.txt --challenge fixture"
        ));
        assert!(shown.contains("5 bytes hidden") && !shown.contains("March"));
    }
}

#[test]
fn a_stored_job_is_proved_and_its_stored_part_assembled() {
    check_stored_job("aes-256", 1);
}

#[test]
#[ignore = "second tier"]
fn a_stored_job_for_halo2_is_proved_and_its_stored_part_assembled() {
    check_stored_job("mimc5-pallas", 3);
}

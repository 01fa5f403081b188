//! `seal`, `open`, `file-key` and `inspect`.

use crate::sandbox::Sandbox;

const MEMBERS: [(&str, &[u8]); 3] = [
    ("docs/a.txt", b"odd length"),
    ("docs/empty", b""),
    ("docs/résumé/日本.bin", &[0xfe; 1001]),
];

fn sealed(cipher: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    MEMBERS
        .iter()
        .for_each(|(name, bytes)| sandbox.write(&format!("x/{name}"), bytes));
    sandbox.ok(&format!("keygen --cipher {cipher} -o k"));
    sandbox.ok("seal x/docs --key k -o s");
    sandbox
}

fn assert_opened(sandbox: &Sandbox, folder: &str) {
    for (name, bytes) in MEMBERS {
        assert_eq!(sandbox.read(&format!("{folder}/{name}")), bytes);
    }
}

#[test]
fn folders_and_long_files_come_back_whole() {
    for (cipher, length) in [
        ("lowmc", 4_200_001),
        ("speedy", 3_200_001),
        ("aes-256", 2_200_001),
        ("mimc", 260_001),
    ] {
        let (sandbox, long) = (
            sealed(cipher),
            (0..length)
                .map(|i: u32| (i % 251) as u8)
                .collect::<Vec<_>>(),
        );
        sandbox.write("long", &long);
        sandbox.ok("seal x/docs/ long --key k -o s --force");
        sandbox.ok("open s --key k -o out");
        assert_opened(&sandbox, "out");
        assert!(sandbox.read("out/long") == long);
        assert!(!sandbox.ok("inspect s").contains("a.txt"));
        assert_eq!(
            sandbox.json("inspect s --key k")["members"][2]["name"],
            MEMBERS[2].0
        );
    }
}

#[test]
fn wrong_keys_and_damage_leave_nothing() {
    let sandbox = sealed("lowmc");
    sandbox.ok("keygen --cipher lowmc -o other");
    sandbox.ok("keygen --cipher speedy -o speedy");
    sandbox.fails("open s --key other -o out", 1, "wrong key");
    sandbox.fails(
        "open s --key speedy -o out",
        1,
        "sealed with lowmc-256-128-63-14",
    );
    let mut file = sandbox.read("s");
    sandbox.write("cut", &file[..file.len() - 1]);
    sandbox.fails("open cut --key k -o out", 2, "cut short");
    *file.last_mut().unwrap() ^= 1;
    sandbox.write("damaged", file);
    for line in [
        "open damaged --key k -o out",
        "inspect damaged --key k",
        "prove key damaged --key k -o p",
    ] {
        sandbox.fails(line, 1, "damaged");
    }
    sandbox.fails("open k --key k -o out", 2, "it is a key file");
    sandbox.fails("open s --key s -o out", 2, "it is a sealed file");
    sandbox.fails("seal missing --key k -o t", 2, "missing");
    sandbox.fails("seal x/docs x/docs --key k -o t", 2, "both be named");
    sandbox.fails("seal x --key k -o s", 2, "--force");
    sandbox.ok("keygen --cipher lowmc-129-129-43-4 -o weak");
    sandbox.fails("seal x --key weak -o t", 2, "two chosen plaintexts");
}

#[test]
fn opening_replaces_only_what_it_is_told_to() {
    let sandbox = sealed("aes-128");
    sandbox.write("out/mine", "kept");
    sandbox.write("out/docs/empty", "old");
    sandbox.fails("open s --key k -o out", 2, "--force");
    assert!(!sandbox.path("out/docs/a.txt").exists());
    sandbox.ok("open s --key k -o out --force");
    assert_opened(&sandbox, "out");
    assert_eq!(sandbox.read("out/mine"), b"kept");
    sandbox.write("out/docs/empty", sandbox.read("k"));
    sandbox.fails("open s --key k -o out --force", 2, "never replaced");
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere() {
    use std::os::unix::fs::symlink;
    let sandbox = sealed("aes-128");
    sandbox.write("outside/private", "mine");
    std::fs::create_dir(sandbox.path("out")).unwrap();
    symlink(sandbox.path("outside"), sandbox.path("out/docs")).unwrap();
    sandbox.fails("open s --key k -o out --force", 2, "not a plain folder");
    assert_eq!(sandbox.path("outside").read_dir().unwrap().count(), 1);

    symlink(sandbox.path("outside"), sandbox.path("x/docs/link")).unwrap();
    assert!(
        sandbox
            .run("seal x/docs --key k -o t")
            .stderr
            .contains("symbolic link")
    );
    assert!(!sandbox.ok("inspect t --key k").contains("private"));
}

#[test]
fn a_file_key_opens_its_file_and_does_nothing_else() {
    let sandbox = sealed("speedy");
    sandbox.ok("file-key s --key k -o published");
    sandbox.ok("open s --key published -o out");
    assert_opened(&sandbox, "out");
    sandbox.ok("seal x/docs --key k -o second");
    sandbox.fails("open second --key published -o elsewhere", 1, "wrong key");
    for line in [
        "encrypt 0",
        "mac s",
        "seal x -o t",
        "prove block --plaintext 0 -o p",
        "export wtns block --plaintext 0 -o w",
    ] {
        sandbox.fails(&format!("{line} --key published"), 2, "file key");
    }
}

#[test]
fn a_passphrase_works_however_it_was_saved() {
    let sandbox = sealed("aes-128");
    sandbox.write("pass", "caf\u{e9} noir\n");
    sandbox.ok("seal x/docs --passphrase-file pass -o t");
    assert!(sandbox.ok("inspect t").contains("Argon2id"));
    sandbox.write("pass", "\u{feff}cafe\u{301} noir\r\n\r\n");
    sandbox.ok("open t --passphrase-file pass -o out");
    assert_opened(&sandbox, "out");
    sandbox.write("pass", "cafe noir");
    sandbox.fails(
        "open t --passphrase-file pass -o no",
        1,
        "passphrase does not open",
    );
    sandbox.fails(
        "open s --passphrase-file pass -o no",
        1,
        "sealed with a key",
    );
    sandbox.fails("open t --passphrase -o no", 2, "terminal");
    sandbox.write("pass", "\n");
    sandbox.fails("seal x --passphrase-file pass -o u", 2, "empty");
}

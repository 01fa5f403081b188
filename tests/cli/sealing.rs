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
    assert!(sandbox.ok("inspect t").contains("argon2id kib: 65536"));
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

#[test]
fn a_passphrase_that_was_saved_oddly_is_named_as_the_cause() {
    let sandbox = sealed("aes-128");
    sandbox.write("pass", b"o\0p\0e\0n\0");
    sandbox.fails("seal x --passphrase-file pass -o t", 2, "not UTF-8");
    sandbox.write("pass", "open\n");
    sandbox.ok("seal x --passphrase-file pass -o t");
    sandbox.write("pass", "open \n");
    sandbox.fails(
        "open t --passphrase-file pass -o no",
        1,
        "ends with a space",
    );
}

#[test]
fn a_key_with_too_few_digits_is_pointed_out() {
    let sandbox = sealed("aes-128");
    let warnings = |line: &str| {
        let run = sandbox.run(line);
        assert_eq!(run.status, 0, "{line}\n{}", run.stderr);
        run.stderr
    };
    let whole = "0f1e2d3c4b5a69788796a5b4c3d2e1f0";
    for (cipher, key, warned) in [
        ("aes-128", whole, false),
        ("aes-128", "1", false),
        ("aes-128", "000000001", true),
        ("aes-128", &whole[..31], true),
        ("aes-128", &format!("0x{}", &whole[..31]), true),
        ("aes-256", whole, true),
        ("mimc", &"1".repeat(76), false),
        ("mimc", &"1".repeat(60), true),
    ] {
        sandbox.write("bare", key);
        let said = warnings(&format!("encrypt --cipher {cipher} --key bare 0"));
        assert_eq!(said.contains("zeros in front"), warned, "{cipher} {key}");
    }
    sandbox.write("bare", &whole[..31]);
    sandbox.fails("open s --key bare -o no", 1, "fewer than the 32 hex digits");
    sandbox.write(
        "cut",
        format!("keyproof-key 1\ncipher: aes-128\nkey: 0x{}", &whole[..31]),
    );
    sandbox.fails("encrypt --key cut 0", 2, "cut short");
    sandbox.write("bare", "1");
    assert!(warnings("seal x --cipher aes-128 --key bare -o t").contains("anyone can guess"));
    assert_eq!(warnings("seal x --key k -o u"), "");
}

#[test]
fn a_folder_that_holds_the_key_or_the_output_is_noticed() {
    let sandbox = sealed("aes-128");
    sandbox.write("x/mine.key", sandbox.read("k"));
    let run = sandbox.run("seal x --key x/docs/../mine.key -o t");
    assert!(run.status == 0 && run.stderr.contains("among the files being sealed"));
    sandbox.fails("seal x --key k -o x/docs/a.txt --force", 2, "is an input");
    assert_opened(&sandbox, "x");

    sandbox.write("x/s", "a member with the sealed file's own name");
    sandbox.ok("seal x/s --key k -o s --force");
    sandbox.fails("open s --key k -o . --force", 2, "is an input");
    sandbox.fails("open x --key k -o no", 2, "not a plain file");
}

#[cfg(unix)]
#[test]
fn a_members_name_cannot_steer_the_terminal() {
    let sandbox = sealed("aes-128");
    sandbox.write("y/\u{1b}[2J\nkind: proof\u{9b}\u{202e}", "x");
    sandbox.ok("seal y --key k -o t");
    for line in ["inspect t --key k", "open t --key k -o out --force"] {
        for json in ["", "--json"] {
            let run = sandbox.run(&format!("{line} {json}"));
            let said = run.stdout + &run.stderr;
            assert!(run.status == 0 && said.contains("[2J"), "{said}");
            assert!(
                !said.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !said.contains("\nkind: proof")
            );
        }
    }
}

/// A limit on a file's size stops the command in the middle of a write: with a signal that kills
/// it or, if that is ignored, with an error as from a full disk.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_nothing_whole_and_harms_nothing() {
    let sandbox = sealed("aes-128");
    sandbox.write("x/docs/long", vec![1; 300_000]);
    sandbox.ok("seal x/docs --key k -o t");
    sandbox.write("old/docs/a.txt", "old");
    let (before, old) = (sandbox.listing(), sandbox.read("s"));
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        for line in [
            "seal x/docs --key k -o new",
            "seal x/docs --key k -o s --force",
            "open t --key k -o new",
            "open t --key k -o old --force",
        ] {
            let script = format!("ulimit -c 0; ulimit -f 64; {trap} exec \"$0\" {line}");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_keyproof")]);
            let output = shell.current_dir(sandbox.path("")).output().unwrap();
            assert_eq!(output.status.code(), status, "{line}");
            assert_eq!(sandbox.read("s"), old);
            assert_eq!(sandbox.read("old/docs/a.txt"), b"old");
            assert_eq!(sandbox.path("old/docs").read_dir().unwrap().count(), 1);
        }
        let left: Vec<_> = sandbox
            .listing()
            .into_iter()
            .filter(|path| !before.contains(path))
            .collect();
        assert_eq!(left.len(), if status.is_some() { 0 } else { 3 });
        for path in left {
            let name = path.file_name().unwrap().to_str().unwrap();
            assert!(name.starts_with(".keyproof-") && name.ends_with(".partial"));
            assert_eq!(sandbox.run(&format!("inspect {name}")).status, 2);
        }
    }
}

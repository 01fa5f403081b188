//! Files from the real `openssl enc`.

use std::process::Command;

use crate::sandbox::Sandbox;

const TEXT: &str = "Sixteen bytes in: the cables name the minister, the bank and the island. They were sent in May, and nobody answered.";

fn encrypted(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plain", TEXT);
    sandbox.write("pass", "open sesame\nsecond line\n");
    encrypt(&sandbox, options);
    sandbox
}

fn encrypt(sandbox: &Sandbox, options: &str) {
    let mut openssl = Command::new("openssl");
    openssl
        .current_dir(sandbox.path(""))
        .args("enc -in plain -out file".split(' '))
        .args(options.split(' '));
    assert!(
        openssl
            .output()
            .expect("openssl is installed")
            .status
            .success()
    );
}

fn prove_and_verify(sandbox: &Sandbox, options: &str, [start, end]: [usize; 2], vk: &str) {
    let text = &TEXT[start..end.min(TEXT.len())];
    let said = sandbox.ok(&format!(
        "prove openssl file {options} --range {start}..{end} -o p --force"
    ));
    let shown = sandbox.ok(&format!("verify p --file file {vk} -o out --force"));
    assert!(said.contains(text) && shown.contains("as much as this text is meaningful"));
    assert_eq!(sandbox.read("out"), text.as_bytes());
    sandbox.fails(
        &format!("verify p --file file {vk} --text '{text}.'"),
        1,
        "expected text",
    );
}

#[test]
fn the_insurance_files_kind_is_proved_with_no_setup() {
    let sandbox = encrypted("-aes-256-cbc -md md5 -pass file:pass");
    prove_and_verify(
        &sandbox,
        "--cipher aes-256 --passphrase-file pass --kdf md5",
        [16, 64],
        "",
    );
    encrypt(&sandbox, "-aes-256-cbc -md md5 -pass file:pass");
    sandbox.fails("verify p --file file", 1, "another file");
}

#[test]
#[ignore = "second tier"]
fn every_derivation_and_encoding_is_proved_on_groth16() {
    let sandbox = encrypted("-aes-128-cbc -pass file:pass");
    sandbox.ok("setup openssl --cipher aes-128 --curve bn254 --pk pk --vk vk");
    let prove = |options: &str, range| {
        prove_and_verify(
            &sandbox,
            &format!("--cipher aes-128 --pk pk {options}"),
            range,
            "--vk vk",
        )
    };
    prove("--passphrase-file pass", [16, 128]);
    sandbox.write("pass", "\u{feff}open sesame\r\n");
    encrypt(&sandbox, "-aes-128-cbc -a -pbkdf2 -iter 77 -pass file:pass");
    prove("--passphrase-file pass --kdf pbkdf2 --iter 77", [32, 80]);
    sandbox.write(
        "file",
        String::from_utf8(sandbox.read("file"))
            .unwrap()
            .replace('\n', "\r\n"),
    );
    sandbox.ok("verify p --file file --vk vk");

    let key = "000102030405060708090A0B0C0D0E0F";
    sandbox.write("k", key);
    encrypt(&sandbox, &format!("-aes-128-cbc -K {key} -iv {key}"));
    prove("--key k", [64, 128]);
    let mut forged = sandbox.read("p");
    let at = forged.windows(3).position(|bytes| bytes == b"May").unwrap();
    forged[at..at + 3].copy_from_slice(b"Jun");
    sandbox.write("p", forged);
    sandbox.fails("verify p --file file --vk vk", 1, "does not hold");
}

#[test]
#[ignore = "second tier"]
fn two_windows_share_one_key() {
    let sandbox = encrypted("-aes-256-cbc -pbkdf2 -a -A -pass file:pass");
    prove_and_verify(
        &sandbox,
        "--cipher aes-256 --passphrase-file pass --kdf pbkdf2",
        [16, 128],
        "",
    );
    assert_eq!(sandbox.json("inspect p")["windows"], 2);
}

#[test]
fn refusals_say_what_would_work() {
    // A fixed salt keeps the one-in-256 padding accidents out. OpenSSL 3 then omits the header.
    let sandbox = encrypted("-aes-256-cbc -md md5 -S 0102030405060708 -pass file:pass");
    if !sandbox.read("file").starts_with(b"Salted__") {
        sandbox.write(
            "file",
            [
                &b"Salted__\x01\x02\x03\x04\x05\x06\x07\x08"[..],
                &sandbox.read("file"),
            ]
            .concat(),
        );
    }
    sandbox.write("crlf", "open sesame\r\n");
    sandbox.write("wrong", "open barley\n");
    let prove = |options: &str, status, cause| {
        sandbox.fails(&format!("prove openssl file {options} -o p"), status, cause)
    };
    let right = "--cipher aes-256 --passphrase-file pass --kdf md5";
    for (range, cause) in [
        ("20..70", "16..80 would work"),
        ("0..48", "first 16 bytes"),
        ("32..64", "32..80 would"),
        ("96..144", "80..128"),
    ] {
        prove(&format!("{right} --range {range}"), 2, cause);
    }
    prove(
        "--cipher aes-256 --passphrase-file pass --range 16..64",
        1,
        "try --kdf md5",
    );
    prove(
        "--cipher aes-128 --passphrase-file pass --kdf md5 --range 16..64",
        1,
        "try --cipher aes-256",
    );
    prove(
        "--cipher aes-256 --passphrase-file crlf --kdf md5 --range 16..64",
        1,
        "carriage return",
    );
    prove(
        "--cipher aes-256 --passphrase-file wrong --range 16..64",
        1,
        "--iter",
    );
    prove(
        "--cipher speedy --passphrase-file pass --range 16..64",
        2,
        "aes-128 or aes-256",
    );
    sandbox.write("file", &sandbox.read("file")[..100]);
    prove(&format!("{right} --range 16..64"), 2, "cut short");
}

#[test]
fn a_sealed_file_is_never_read_as_one_of_openssls() {
    let sandbox = encrypted("-aes-128-cbc -pass file:pass");
    sandbox.ok("prove openssl file --cipher aes-128 --passphrase-file pass --range 16..64 -o p");
    sandbox.ok("keygen --cipher aes-128 -o k");
    sandbox.ok("seal plain --key k -o sealed");
    sandbox.fails(
        "prove openssl sealed --key k --range 16..64 -o q",
        2,
        "is a sealed file",
    );
    sandbox.fails("verify p --file sealed", 1, "is a sealed file");
}

#[cfg(unix)]
#[test]
fn a_file_from_a_pipe_is_read_from_its_start() {
    use std::io::Write;
    use std::process::Stdio;
    let sandbox = encrypted("-aes-128-cbc -a -pass file:pass");
    let line =
        "prove openssl /dev/stdin --cipher aes-128 --passphrase-file pass --range 96..144 -o p";
    let mut command = sandbox.command(line);
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&sandbox.read("file"))
        .unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("the text has 128 bytes"), "{said}");
}

#[test]
fn each_digest_key_size_and_kind_of_salt_is_proved() {
    let sandbox = encrypted("-aes-128-cbc -pass file:pass");
    let digests = "md5 sha1 sha224 sha256 sha384 sha512 sha512-224 sha512-256".split(' ');
    let digests = digests.flat_map(|md| {
        [("", ""), (" -iter 3", "--iter 3")]
            .map(|(theirs, ours)| (format!("-md {md}{theirs}"), format!("--md {md} {ours}")))
    });
    let salts = [
        ("-nosalt", ""),
        ("-nosalt -iter 3", "--iter 3"),
        ("-S 0a0b0", "--salt 0A0B0"),
    ];
    let all = digests.chain(salts.map(|(theirs, ours)| (theirs.into(), ours.into())));
    for ((theirs, ours), bits) in all.zip([128, 192, 256].into_iter().cycle()) {
        encrypt(
            &sandbox,
            &format!("-aes-{bits}-cbc -pass file:pass {theirs}"),
        );
        let options = format!("--cipher aes-{bits} --passphrase-file pass --system vole {ours}");
        prove_and_verify(&sandbox, &options, [16, 128], "");
    }
}

#[test]
fn a_long_salt_and_armour_are_read() {
    let sandbox = Sandbox::new();
    let case =
        |name| std::fs::read(crate::sandbox::repository("tests/cases/openssl").join(name)).unwrap();
    sandbox.write("pass", case("passphrase.txt"));
    let armoured = String::from_utf8(case("armoured.enc")).unwrap();
    for (file, options) in [
        (case("saltlen16.enc"), "--kdf pbkdf2 --saltlen 16"),
        (case("saltlen16.enc"), "--kdf pbkdf2"),
        (armoured.replace('\n', "\r\n").into_bytes(), ""),
    ] {
        sandbox.write("file", file);
        sandbox.ok(&format!(
            "prove openssl file --cipher aes-256 --passphrase-file pass {options} --range 16..64 --system vole -o p --force"
        ));
        sandbox.ok("verify p --file file -o out --force");
        assert_eq!(sandbox.read("out"), case("plain.txt")[16..64]);
    }
}

#[test]
fn a_text_is_proved_exactly_or_its_nearest_range_is_given() {
    let sandbox = encrypted("-aes-256-cbc -pass file:pass");
    let prove = |text| {
        format!(
            "prove openssl file --cipher aes-256 --passphrase-file pass --system vole --text '{text}' -o p"
        )
    };
    sandbox.fails(&prove("the minister"), 2, "32..80 would work");
    sandbox.fails(&prove("the "), 2, "occurs at 18..22 and at 34..38");
    sandbox.fails(&prove("absent"), 2, "not found");
    sandbox.ok(&prove(&TEXT[32..80]));
    sandbox.ok(&format!(
        "verify p --file file --range 32..80 --text '{}'",
        &TEXT[32..80]
    ));
}

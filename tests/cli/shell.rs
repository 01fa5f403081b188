//! Pipes and signals.

#![cfg(unix)]

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use crate::sandbox::Sandbox;

const MEMO: &[u8] = b"Jane Doe told the board.";

fn start(sandbox: &Sandbox, line: &str) -> Child {
    let mut command = sandbox.command(line);
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

fn piped(sandbox: &Sandbox, line: &str, input: &[u8]) -> Output {
    let mut child = start(sandbox, line);
    // A command that refuses does not read.
    _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

#[track_caller]
fn through(sandbox: &Sandbox, line: &str, input: &[u8]) -> Vec<u8> {
    let output = piped(sandbox, line, input);
    assert!(output.status.success(), "{line}: {output:?}");
    output.stdout
}

fn sealed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d/memo", MEMO);
    sandbox.write("d/other", "other");
    sandbox.write("k", through(&sandbox, "keygen -o -", b""));
    sandbox.write(
        "s",
        through(&sandbox, "seal d --key - -o -", &sandbox.read("k")),
    );
    sandbox
}

#[test]
fn a_job_is_never_copied_to_disk() {
    let sandbox = sealed();
    let job = through(&sandbox, "disclose s d/memo --key k --plan -o -", b"");
    let refusal = piped(&sandbox, "inspect -", &job);
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("holds a key"));
    let part = through(&sandbox, "windows prove - --window 0..1 -o -", &job);
    assert!(through(&sandbox, "inspect -", &part).ends_with(b"start: 0\nend: 1\n"));
    assert!(!piped(&sandbox, "inspect -", &part[..20]).status.success());
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let sandbox = sealed();
    assert_eq!(through(&sandbox, "open s d/memo --key k -o -", b""), MEMO);
    let proof = through(
        &sandbox,
        "disclose s d/memo --hide-file - --key k -o -",
        b"Doe",
    );
    let verdict = through(&sandbox, "verify - --file s", &proof);
    assert!(
        String::from_utf8(verdict)
            .unwrap()
            .contains("Jane ⟦3 bytes hidden⟧")
    );
    assert!(through(&sandbox, "inspect -", &proof).starts_with(b"kind: proof"));
    let proof = through(
        &sandbox,
        "prove member s d/memo --system vole --key k -o -",
        b"",
    );
    assert_eq!(through(&sandbox, "verify - --file s -o -", &proof), MEMO);
    assert_eq!(
        through(&sandbox, "mac --key k -", MEMO),
        sandbox.ok("mac --key k d/memo").as_bytes()
    );
    let circuit = through(&sandbox, "sbox - --bristol -", b"0 1 3 6 7 4 5 2");
    through(&sandbox, "count circuit - --secret 0", &circuit);
    assert!(!sandbox.path("-").exists());
}

#[test]
fn where_a_stream_cannot_serve_the_reason_is_given() {
    let sandbox = sealed();
    sandbox.ok("disclose s d --key k -o p");
    for (line, cause) in [
        ("seal - --key k -o t", "needs a name"),
        ("open - --key k -o o", "read more than once"),
        ("open s --key k -o -", "one member, and not 2"),
        ("verify p --file s -o -", "need a folder"),
        ("verify - --file -", "only one input"),
        (
            "setup block --cipher mimc7-bn254 --pk - --vk -",
            "same file",
        ),
    ] {
        let output = piped(&sandbox, line, &sandbox.read("s"));
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(2), &[][..]),
            "{line}"
        );
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn no_plaintext_reaches_a_stream_before_it_is_checked() {
    let sandbox = sealed();
    sandbox.ok("prove member s d/memo --system vole --key k -o p");
    let mut damaged = sandbox.read("s");
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write("s", damaged);
    for line in ["open s d/memo --key k -o -", "verify p --file s -o -"] {
        let output = piped(&sandbox, line, b"");
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(1), &[][..])
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let sandbox = sealed();
    let mut child = start(&sandbox, "disclose s d --key - -o -");
    drop(child.stdout.take());
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&sandbox.read("k"))
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(141), &[][..])
    );
}

fn partial_files(sandbox: &Sandbox) -> usize {
    let names = sandbox.listing().into_iter();
    names
        .filter(|path| path.to_str().unwrap().ends_with(".partial"))
        .count()
}

fn wait_until(child: &mut Child, has_begun: impl Fn() -> bool) {
    while !has_begun() {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn send(mut child: Child, signal: i32) {
    let arguments = [format!("-{signal}"), child.id().to_string()];
    assert!(
        Command::new("kill")
            .args(arguments)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

/// MiMC takes seconds over 16 MiB, and SIGTERM is the one signal that no test runner ignores.
#[test]
fn an_interrupted_open_leaves_no_plaintext_and_a_killed_one_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("long", vec![b'a'; 1 << 24]);
    sandbox.ok("keygen --cipher mimc -o k");
    sandbox.ok("seal long --key k -o s");
    for (signal, left) in [(15, 0), (9, 1)] {
        let mut child = start(&sandbox, "open s --key k -o opened");
        wait_until(&mut child, || partial_files(&sandbox) > 0);
        assert_eq!(sandbox.run(&format!("keygen -o k{signal}")).stderr, "");
        send(child, signal);
        assert_eq!(partial_files(&sandbox), left);
        assert!(!sandbox.path("opened").exists());
    }
    assert!(
        sandbox
            .run("keygen -o later")
            .stderr
            .contains("left by a run that was killed")
    );
}

#[test]
fn an_interrupted_command_leaves_no_child() {
    let sandbox = sealed();
    sandbox.write("d/a.pdf", "%PDF-");
    sandbox.write(
        "bin/pdftotext",
        "#!/bin/sh\nsleep 600 &\necho $$,$! >pids.new\nmv pids.new pids\nwait\n",
    );
    std::fs::set_permissions(
        sandbox.path("bin/pdftotext"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = sandbox.command("seal d --with-text --key k -o t");
    let mut child = command.env("PATH", path).spawn().unwrap();
    wait_until(&mut child, || sandbox.path("pids").exists());
    send(child, 15);
    assert_eq!(partial_files(&sandbox), 0);
    let pids = String::from_utf8(sandbox.read("pids")).unwrap();
    let states = Command::new("ps")
        .args(["-o", "state=", "-p", pids.trim()])
        .output()
        .unwrap();
    // A killed process may still run to its end, or wait to be reaped. It no longer sleeps.
    assert!(
        !states.stdout.iter().any(|state| b"ST".contains(state)),
        "{states:?}"
    );
}

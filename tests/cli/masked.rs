//! `sbox --masked-c`, with the C compiled and run.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, repository};

const PRESENT: [u32; 16] = [12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2];

fn with_table(entries: &[u32]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("table", format!("{entries:#x?}"));
    sandbox
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{complaints}");
    String::from_utf8(output.stdout).unwrap()
}

/// Checks the compiled C against the table, and against the report, which it returns.
fn compile_and_run(entries: &[u32], outputs: usize, shares: usize) -> Json {
    let sandbox = with_table(entries);
    let line = format!("sbox table --output-bits {outputs} --masked-c s.c --shares {shares}");
    let report = sandbox.json(&line)["masked"].take();
    let inputs = entries.len().ilog2();
    let flags = format!(
        "-std=c99 -O2 -pedantic -Wall -Wextra -Werror -DINPUTS={inputs} -DOUTPUTS={outputs} -DSHARES={shares}"
    );
    output_of(
        Command::new("cc")
            .args(flags.split(' '))
            .args([sandbox.path("s.c"), repository("tests/cli/masked_driver.c")])
            .arg("-o")
            .arg(sandbox.path("driver")),
    );
    for arguments in [&[][..], &["in-place"]] {
        let printed = output_of(Command::new(sandbox.path("driver")).args(arguments));
        let numbers: Vec<u32> = printed.lines().map(|n| n.parse().unwrap()).collect();
        assert_eq!(report["random_words"], numbers[0], "{line}");
        assert_eq!(&numbers[1..], entries, "{line}");
    }
    report
}

#[test]
fn masked_c_computes_its_table() {
    for (shares, words) in [(2, 8), (3, 24), (20, 1520)] {
        let expected = json!({
            "shares": shares, "order": shares - 1, "ands": 4, "refreshes": 4,
            "random_words": words, "output": "s.c",
        });
        assert_eq!(compile_and_run(&PRESENT, 4, shares), expected);
    }
}

#[test]
fn tables_of_any_shape_are_masked() {
    let majority = [0, 0, 0, 1, 0, 1, 1, 1];
    compile_and_run(&majority, 1, 4);
    let squares: Vec<u32> = (0..16).map(|x| (x * x) ^ 0x81).collect();
    compile_and_run(&squares, 8, 5);

    let affine = (0..16).map(|x| x ^ (x >> 1) ^ 6).collect();
    let reversed = (0..16u32).map(|x| x.reverse_bits() >> 28).collect();
    for (entries, outputs) in [(affine, 4), (reversed, 4), (vec![5; 8], 3), (vec![0; 8], 3)] {
        assert_eq!(compile_and_run(&entries, outputs, 3)["random_words"], 0);
    }
}

#[test]
fn masked_c_goes_to_standard_output_alone() {
    let sandbox = with_table(&PRESENT);
    let report = sandbox.json("sbox table --masked-c s.c --shares 2 --bristol s.txt");
    assert_eq!(report["output"], "s.txt");
    let run = sandbox.run("sbox table --masked-c - --shares 2");
    assert_eq!(run.stdout.as_bytes(), sandbox.read("s.c"));
    assert!(run.stderr.contains("random words     8"), "{}", run.stderr);
    let includes = run.stdout.lines().filter(|line| line.contains("#include"));
    assert_eq!(Vec::from_iter(includes), ["#include <stdint.h>"]);
}

#[test]
fn masking_refuses_with_the_cause() {
    let sandbox = with_table(&PRESENT);
    sandbox.write("wide", format!("{:#x?}", Vec::from_iter(0..512)));
    sandbox.write("old.c", "");
    for (arguments, cause) in [
        ("table --masked-c s.c", "--shares"),
        ("table --shares 2", "--masked-c"),
        ("table --masked-c s.c --shares 1", "2 to 20 shares, not 1"),
        ("table --masked-c s.c --shares 21", "2 to 20 shares, not 21"),
        ("table --masked-c s.c --shares two", "--shares"),
        (
            "wide --masked-c s.c --shares 2",
            "8 input bits, and this has 9",
        ),
        ("table --masked-c table --shares 2 --force", "is an input"),
        ("table --masked-c old.c --shares 2 --bristol b", "old.c"),
        ("table --masked-c s --shares 2 --bristol ./s", "same file"),
        (
            "table --masked-c - --shares 2 --bristol -",
            "only one output",
        ),
    ] {
        sandbox.fails(&format!("sbox {arguments}"), 2, cause);
    }
}

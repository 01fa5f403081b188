//! What simulation and synthesis read differently is read as a simulator does, or refused by line.

use std::fs;
use std::path::Path;

use keyproof_checker::equivalence::Implementation::{Formal, Rtl};
use keyproof_checker::equivalence::{Clock, Status, VectorFile, check};
use keyproof_gadgets::boolean::Circuit;

use crate::probe::Probe;
use crate::support::{Bench, SMALL, fixture};

/// Each line of the file is a probe. After `=>` are words of its refusal.
fn probes(file: &str) -> Vec<(Probe, String)> {
    let text = fs::read_to_string(fixture(file)).unwrap();
    let lines = text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let parse = |line: &str| {
        let (body, words) = line.split_once(" => ").unwrap_or((line, ""));
        (Probe(body.replace("\\n", "\n")), words.to_owned())
    };
    lines.map(parse).collect()
}

#[test]
fn these_mean_what_they_do_in_a_simulator() {
    let mut failures = Vec::new();
    for (probe, _) in probes("accepted.txt") {
        let table: Option<Vec<u8>> = probe.simulate().into_iter().collect();
        let table = table.unwrap_or_else(|| panic!("the simulator gives X: {}", probe.0));
        match probe.prove(&table) {
            Ok(finding) if finding.status == Status::Proved => {}
            other => failures.push(format!("{}\n  {other:?}", probe.0)),
        }
        match probe.import() {
            Ok(imported) if imported == table => {}
            Err(_) if probe.is_clocked() => {}
            other => failures.push(format!("{}\n  imported as {other:?}", probe.0)),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn these_are_refused_with_their_line() {
    let mut failures = Vec::new();
    for (probe, words) in probes("refused.txt") {
        let names_it = |message: &str, place| message.contains(&words) && message.contains(place);
        match probe.prove(&[0; 256]) {
            Err(error) if names_it(&error.to_string(), "probe.v:") => {}
            other => failures.push(format!("{}\n  {other:?}", probe.0)),
        }
        match probe.import() {
            Err(error) if probe.is_clocked() || names_it(&error.to_string(), "line ") => {}
            other => failures.push(format!("{}\n  imported as {other:?}", probe.0)),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The importer takes a written X as a don't-care, and reads its outputs once they have settled.
#[test]
fn only_the_importer_takes_a_dont_care_or_a_delay() {
    for (body, words) in [
        ("assign y = t == 5 ? 4'bx : u;", "X or Z"),
        ("assign #3 y = u;", "probe.v:2: a delay"),
    ] {
        let probe = Probe(body.into());
        let table: Vec<u8> = (0..=255).map(|x| x / 16).collect();
        let message = probe.prove(&table).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
        let imported = probe.import().unwrap();
        assert!((0..256).all(|x| x % 16 == 5 || imported[x] == table[x]));
    }
}

/// Yosys 0.23 drops this wildcard's arm when it synthesises, and later ones do not.
#[test]
fn the_importer_never_keeps_gates_that_yosys_got_wrong() {
    let probe = Probe(
        "reg r; always @* casez (2'b11) 2'b1?: r = {t, u} == 5; default: r = 0; endcase assign y = r;".into(),
    );
    let table: Vec<u8> = (0..256).map(|x| u8::from(x == 0x50)).collect();
    assert_eq!(probe.prove(&table).unwrap().status, Status::Proved);
    match probe.import() {
        Ok(imported) => assert_eq!(imported, table),
        Err(error) => assert!(error.to_string().contains("differ from what a simulator")),
    }
}

/// Yosys 0.23 leaves a cell of this that is not yet a gate.
#[test]
fn a_case_table_is_imported() {
    let source = fs::read_to_string(fixture("speedy/sbox_case.v")).unwrap();
    let circuit = Circuit::from_verilog(&source, Path::new("."), None).unwrap();
    for (x, y) in [(0, 8), (4, 56), (37, 23), (63, 61)] {
        assert_eq!(circuit.evaluate(&[x.into()]).unwrap(), [y.into()]);
    }
}

/// Yosys refuses this one, and names no line.
#[test]
fn a_negative_count_of_repeats_is_refused() {
    let body = "reg r; always @* begin r = t[1]; repeat (2'sb11) r = r ^ t[0]; end assign y = r;";
    let message = Probe(body.into()).prove(&[0; 256]).unwrap_err().to_string();
    assert!(message.contains("constant repeat counts"), "{message}");
}

fn released_case(name: &str, ports: &str) -> Bench {
    let mut bench = Bench::new(SMALL, Formal);
    let files = vec![fixture(name), bench.file("reference.v", bench.reference())];
    bench.core(files, "top").ports = ports.parse().unwrap();
    bench
}

#[test]
fn the_cores_that_the_first_release_misjudged() {
    let case = |name| released_case(&format!("misjudged/{name}.v"), "states=states");
    case("case_wildcard").assert_error("case_wildcard.v:4: a label");
    case("two_drivers_rom").assert_error("`bug` has two drivers");
    assert_eq!(
        case("plaintext_trigger")
            .finding()
            .difference
            .unwrap()
            .input,
        "beef"
    );

    let mut bench = released_case("misjudged/display_async_reset.v", "reset=rst");
    bench.edit().clock = Some(Clock::new("clk", 1));
    bench.edit().defines = vec!["A".parse().unwrap()];
    assert_eq!(bench.finding().status, Status::Proved);
}

#[test]
fn the_circuits_that_the_first_release_misread() {
    let table = |name: &str| {
        let source = fs::read_to_string(fixture(&format!("misjudged/import_{name}.v"))).unwrap();
        let circuit =
            Circuit::from_verilog(&source, Path::new("."), None).map_err(|e| e.to_string())?;
        Ok::<_, String>([0, 1, 2, 3].map(|x| circuit.evaluate(&[x.into()]).unwrap().remove(0)))
    };
    assert!(
        table("case_wildcard")
            .unwrap_err()
            .contains("line 1: a label")
    );
    assert!(
        table("two_drivers")
            .unwrap_err()
            .contains("line 1: `b` has two drivers")
    );
    assert_eq!(table("display").unwrap(), [0, 0, 0, 1].map(Into::into));
    assert_eq!(table("submodule").unwrap(), [0, 1, 1, 2].map(Into::into));
}

/// A wrong known answer is the file's fault, and no contradiction.
#[test]
fn a_proof_stands_beside_a_wrong_vector() {
    let mut bench = Bench::giving(Formal, "right");
    bench.options.implementations.push(Rtl);
    let file = bench.file("wrong.txt", "0000 beef d2b7\n");
    bench.options.vectors = vec![VectorFile::read(file).unwrap()];
    let results = check(&bench.options).unwrap().ciphers.remove(0).results;
    assert_eq!(
        [results[0].status, results[1].status],
        [Status::Differs, Status::Proved]
    );
}

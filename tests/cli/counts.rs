//! The table of counts in `docs/counts.md`, which fails here when it drifts.

use keyproof::ciphers::Cipher;
use keyproof::gadgets::plonkish::Layout;
use keyproof::provers::{Statement, StatementKind, System};

use crate::sandbox::{Sandbox, repository};

/// Each cipher, and the most constraints that its `block` statement may ever have.
const CEILINGS: [(&str, usize); 12] = [
    ("aes-128", 8_192 - 4),
    ("aes-256", 11_850),
    ("lowmc-128-128-10-20", 6_200),
    ("lowmc-129-129-43-4", 5_500),
    ("lowmc-256-128-63-14", 24_900),
    ("speedy-5-192", 6_300),
    ("speedy-6-192", 7_500),
    ("speedy-7-192", 8_192 - 4),
    ("mimc5-bls12-381", 335),
    ("mimc5-bn254", 332),
    ("mimc7-bn254", 366),
    ("mimc5-pallas", 332),
];

fn ciphers() -> impl Iterator<Item = Cipher> {
    CEILINGS.iter().map(|(name, _)| name.parse().unwrap())
}

fn row(cipher: &Cipher, cells: impl IntoIterator<Item: ToString>) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
    format!("| {cipher} | {} |", cells.join(" | "))
}

fn last_system(cipher: &Cipher) -> System {
    System::supporting(cipher).pop().unwrap()
}

/// Compares rows with those of the table under a heading, and prints the table as it should be.
fn assert_table(heading: &str, rows: &[String]) {
    let page = std::fs::read_to_string(repository("docs/counts.md")).unwrap();
    let section = page
        .lines()
        .skip_while(|line| *line != heading)
        .skip_while(|line| !line.starts_with('|'));
    let committed: Vec<&str> = section
        .take_while(|line| line.starts_with('|'))
        .skip(2)
        .collect();
    assert!(
        committed == rows,
        "{heading} has\n{}\nand should have\n{}",
        committed.join("\n"),
        rows.join("\n")
    );
}

#[test]
fn r1cs_blocks() {
    let mut rows = Vec::new();
    for (cipher, (_, ceiling)) in ciphers().zip(CEILINGS) {
        let r1cs = Statement::new(StatementKind::Block, &cipher)
            .unwrap()
            .r1cs(last_system(&cipher))
            .unwrap();
        let size = r1cs.size();
        assert!(size.constraints <= ceiling, "{cipher}: {size:?}");
        let further = r1cs.per_further_block().unwrap();
        rows.push(row(
            &cipher,
            [
                size.constraints,
                further,
                size.wires,
                size.nonzeros,
                size.public_signals,
            ],
        ));
    }
    assert_table("## R1CS: one block", &rows);
}

#[test]
fn plonkish_blocks() {
    let measure = |cipher: Cipher| {
        let netlist = Statement::new(StatementKind::Block, &cipher)
            .unwrap()
            .netlist()
            .unwrap();
        let s = Layout::compile(&netlist).unwrap().size();
        let cells = [
            s.rows,
            s.k as usize,
            s.advice_columns,
            s.fixed_columns,
            s.permutation_columns,
            s.lookups,
            s.degree,
        ];
        row(&cipher, cells)
    };
    let ciphers = ciphers().filter(|cipher| System::supporting(cipher).contains(&System::Halo2));
    assert_table(
        "## Plonkish: one block",
        &ciphers.map(measure).collect::<Vec<_>>(),
    );
}

#[test]
fn sealed_file_statements() {
    use StatementKind::{Excerpt, Key, Member};
    let measure = |cipher: Cipher| {
        row(
            &cipher,
            [Key, Member, Excerpt].map(|kind| {
                let statement = Statement::new(kind, &cipher).unwrap();
                let constraints = statement
                    .r1cs(last_system(&cipher))
                    .unwrap()
                    .size()
                    .constraints;
                match Layout::compile(&statement.netlist().unwrap()) {
                    Ok(layout) => format!("{constraints} (k = {})", layout.k()),
                    Err(_) => constraints.to_string(),
                }
            }),
        )
    };
    assert_table(
        "## Sealed files",
        &ciphers()
            .filter(Cipher::may_seal)
            .map(measure)
            .collect::<Vec<_>>(),
    );
}

/// Each count is of the circuit that `export` writes, and that `audit` proves.
#[test]
fn version_2_blocks() {
    let sandbox = Sandbox::new();
    let measure = |(name, ceiling): (&str, u64)| {
        let options = format!("block --cipher {name} --curve bn254 --circuit-version 2");
        let counts = sandbox.json(&format!("count {options}"));
        assert!(
            counts["constraints"].as_u64().unwrap() <= ceiling,
            "{counts}"
        );
        sandbox.ok(&format!("export r1cs {options} -o block.r1cs --force"));
        for target in ["block.r1cs", &options] {
            let audit = sandbox.json(&format!("audit {target}"));
            assert_eq!(audit["constraints"], counts["constraints"]);
        }
        let fields = ["constraints", "per_further_block", "wires", "nonzeros"];
        row(&name.parse().unwrap(), fields.map(|field| &counts[field]))
    };
    assert_table(
        "## Circuit version 2",
        &[("aes-128", 7_900), ("aes-256", 10_900)].map(measure),
    );
}

#[test]
fn what_has_only_version_1_refuses_version_2() {
    let sandbox = Sandbox::new();
    for line in ["count --ranking", "check --cipher mimc --circom"] {
        sandbox.fails(&format!("{line} --circuit-version 2"), 2, "version 1 only");
    }
}

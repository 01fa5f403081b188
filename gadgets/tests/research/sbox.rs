use keyproof_ciphers::lightweight::present;
use keyproof_ciphers::speedy;
use keyproof_gadgets::Error;
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Base, Netlist, Table, Word};
use keyproof_gadgets::r1cs::R1cs;
use rand::seq::SliceRandom;

use crate::{assert_proves, seeded};

fn random_permutation(bits: usize, seed: u64) -> Table {
    let mut entries: Vec<u16> = (0..1 << bits).collect();
    entries.shuffle(&mut seeded(seed));
    Table::new(entries, bits).unwrap()
}

fn assert_costs(table: Table, ands: usize, constraints: usize) {
    let (circuit, last) = (table.circuit().unwrap(), table.entries().len() - 1);
    let found = (circuit.ands(), table.constraints());
    assert!(found.0 <= ands && found.1 <= constraints, "{found:?}");
    for (x, &entry) in (0u64..).zip(table.entries()) {
        assert_eq!(
            circuit.evaluate(&[x.into()]).unwrap(),
            [u64::from(entry).into()]
        );
    }
    let mut net = Netlist::new("sbox");
    let input = net.input_bits(table.input_bits());
    let output = net.lookup(&table.clone().into(), &input);
    net.output(Word::Bits(output));
    let r1cs = R1cs::compile(&net).unwrap();
    assert_eq!(
        r1cs.constraints(),
        found.1 + table.input_bits() + table.output_bits()
    );
    assert_proves(
        &net,
        &r1cs,
        &[(last as u64).into()],
        &[u64::from(table.entries()[last]).into()],
    );
}

#[test]
fn random_permutations_cost_no_more_than_the_papers() {
    for (bits, ands, constraints) in [(3, 3, 4), (4, 7, 6), (5, 13, 8), (6, 23, 11)] {
        (0..3).for_each(|seed| assert_costs(random_permutation(bits, seed), ands, constraints));
    }
    assert_costs(Table::new(speedy::SBOX, 6).unwrap(), 21, 10);
}

#[test]
#[ignore = "second tier"]
fn large_random_permutations_cost_no_more_than_the_papers() {
    for (bits, ands, constraints) in [(7, 38, 15), (8, 62, 20), (9, 98, 28)] {
        assert_costs(random_permutation(bits, 0), ands, constraints);
    }
}

#[test]
fn degenerate_tables_have_circuits() {
    assert_costs(Table::new([5u8; 16], 3).unwrap(), 0, 4);
    assert_costs(Table::new(0..32u8, 5).unwrap(), 0, 6);
    assert_costs(Table::new((0..64).map(|x| x == 63), 1).unwrap(), 12, 12);
}

#[test]
fn parallel_counts_follow_the_dependencies() {
    let mut tree = Circuit::new(&[8]);
    let mut level = tree.input(0);
    while level.len() > 1 {
        level = level
            .chunks(2)
            .map(|pair| tree.and(pair[0], pair[1]))
            .collect();
    }
    tree.output(level);
    assert_eq!([1, 2, 4].map(|lanes| tree.parallel_ands(lanes)), [7, 4, 3]);
}

#[test]
fn a_tables_own_circuit_is_checked() {
    let identity = |_: &Table| {
        let mut circuit = Circuit::new(&[2]);
        circuit.output(circuit.input(0));
        circuit
    };
    let circuit = |entries: [u8; 4]| {
        Table::new(entries, 2)
            .unwrap()
            .with_circuit(identity)
            .circuit()
    };
    assert!(circuit([0, 1, 2, 3]).is_ok());
    assert!(
        circuit([0, 1, 2, 2])
            .unwrap_err()
            .to_string()
            .contains("at 3")
    );
}

#[test]
fn pasted_tables_are_read() {
    for text in [
        "static const uint8_t S[16] = { /* 0-7 */ 0xC, 0x5, 0x6, 0xB, 0x9, 0x0, 0xA, 0xD, // a = 1\n\
         0x3u, 0xE, 0xF, 0x8, 0x4, 0x7, 0x1, 0x2, };",
        "\u{feff}# PRESENT\r\nsbox = bytes([12, 5, 6, 11, 9, 0, 10, 13,\r\n3, 14, 15, 8, 4, 7, 1, 2])\r\n",
        "x 0 1 2 3 4 5 6 7 8 9 A B C D E F\nS[x] C 5 6 B 9 0 A D 3 E F 8 4 7 1 2",
        "$S(x)$ & c & 5 & 6 & b & 9 & 0 & a & d & 3 & e & f & 8 & 4 & 7 & 1 & 2 \\\\ \\hline",
        "C56B90AD3EF84712",
        "x 0123456789ABCDEF\nS(x) C56B90AD3EF84712",
        "x 0 1 2 3 4 5 6 7\nS(x) 12 5 6 11 9 0 10 13\nx 8 9 10 11 12 13 14 15\nS(x) 3 14 15 8 4 7 1 2",
        "x F E D C B A 9 8 7 6 5 4 3 2 1 0\nf(x) 2 1 7 4 8 F E 3 D A 0 9 B 6 5 C",
        "const SBOX: [u8; 16] = [0xc_u8, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2];",
        "from sage.crypto.sbox import SBox\nS = SBox(12,5,6,11,9,0,10,13,3,14,15,8,4,7,1,2)\nS(3)",
        "S = np.array([[12,5,6,11],[9,0,10,13],[3,14,15,8],[4,7,1,2]], dtype=np.uint8)",
        "sbox = 12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2",
        "  0 1 2 3\n0 C 5 6 B\n1 9 0 A D\n2 3 E F 8\n3 4 7 1 2",
        "0: C 5 6 B\n4: 9 0 A D\n8: 3 E F 8\nC: 4 7 1 2",
        "Table 1, of 2007\n\n| x | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | A | B | C | D | E | F |\n|:--|--|\n\
         | **S(x)** | C | 5 | 6 | B | 9 | 0 | A | D | 3 | E | F | 8 | 4 | 7 | 1 | 2 |\n",
    ] {
        assert_eq!(
            Table::parse(text, None, None),
            Table::new(present::SBOX, 4),
            "{text}"
        );
    }
}

/// PRESENT's pairs, last first, each as `write` has it.
fn pairs(write: fn(usize, u8) -> String) -> String {
    (0..16).rev().map(|x| write(x, present::SBOX[x])).collect()
}

#[test]
fn pairs_of_input_and_output_are_read() {
    let two_columns = |x: usize| {
        format!(
            "{x} {} {} {}\n",
            present::SBOX[x],
            x + 8,
            present::SBOX[x + 8]
        )
    };
    for text in [
        pairs(|x, y| format!("{x},{y}\r")),
        pairs(|x, y| format!("{x:04b}\t{y:04b}\n")),
        pairs(|x, y| format!("{x:X} -> {y:X}\n")),
        pairs(|x, y| format!("S[{x}] = {y};\n")),
        pairs(|x, y| format!("4'h{x:x}: b = 4'h{y:x};\n")),
        pairs(|x, y| format!("case {x}:\n  return {y};\n")) + "default: return 0;",
        pairs(|x, y| format!("{x} => {y},\n")).replace("15 =>", "_ =>"),
        format!("sbox = {{{}}}", pairs(|x, y| format!("{x:#x}: {y:#x}, "))),
        format!("S = [{}]", pairs(|x, y| format!("({x}, {y}), "))),
        format!("x,S(x)\n{}", pairs(|x, y| format!("{x},{y}\n"))),
        format!(
            "| Input | Output |\n|---|---|\n{}",
            pairs(|x, y| format!("| {x} | {y:#X} |\n"))
        ),
        format!(
            "x S(x) x S(x)\n{}",
            (0..8).map(two_columns).collect::<String>()
        ),
    ] {
        let found = Table::parse(&text, None, None);
        assert_eq!(found, Table::new(present::SBOX, 4), "{text}");
    }
}

#[test]
fn two_tables_are_never_read_as_one() {
    let list = "12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2";
    for text in [
        format!("a = [{list}]\nb = [{list}]"),
        format!("[{list}] [{list}]"),
        format!("S = [[{list}], [{list}]]"),
        format!("{list}\n\n{list}"),
        format!("{list}, {list}"),
        format!("S0(x) {list}\nS1(x) {list}"),
        format!("S = [{list}]\n{list}"),
        pairs(|x, y| format!("{x} => {y},\n")).repeat(2),
        pairs(|x, y| format!("{x}: {y},\n")) + &format!("inverse = [{list}]"),
        format!("x S(x) T(x)\n{}", pairs(|x, y| format!("{x} {y} {y}\n"))),
    ] {
        let message = Table::parse(&text, None, None).unwrap_err().to_string();
        assert!(message.contains("two tables"), "{text}: {message}");
    }
}

#[test]
fn a_doubtful_table_is_refused_with_the_cause() {
    let both = "10 1 2 3 4 5 6 7";
    assert_eq!(Table::parse(both, None, Some(5)), Err(Error::AmbiguousBase));
    assert_eq!(
        Table::parse(both, Some(Base::Hex), Some(5))
            .unwrap()
            .entries()[0],
        16
    );
    let two_rows = "0 1 2 3 4 5 6 7\n0 1 3 6 7 4 5 2";
    assert_eq!(
        Table::parse(two_rows, None, Some(3)).unwrap().input_bits(),
        4
    );
    for (text, cause) in [
        (two_rows, "row of inputs"),
        (
            "0 1 2 3 4 5 6 7 8 9 A B C D E F\nC 5 6 B 9 0 A D 3 E F 8 4 7 1 2",
            "row of inputs",
        ),
        ("x 7 6 5 4 3 2 1 1\nS(x) 2 5 4 7 6 3 1 0", "once each"),
        ("x S(x)\n0 1\n1 3\n2 0\n3 2", "has 4"),
        ("0 2 1 5 2 4 3 7 4 6 5 3 6 1 7 0", "every second number"),
        (both, "does not fit"),
        ("1 2 3", "has 3"),
        ("", "has 0"),
        ("1 -2", "\"-2\""),
    ] {
        let message = Table::parse(text, None, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

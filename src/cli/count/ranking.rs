//! The page `docs/ranking.md`.

use keyproof::ciphers::Primitive;
use keyproof::gadgets::plonkish::Layout;
use keyproof::provers::groth16::Curve;
use keyproof::provers::{Progress, Statement, StatementKind, System, Unit};
use serde::Serialize;
use serde_json::json;

use crate::cli::args::{Lengths, gadget_gates};
use crate::cli::{Outcome, Ui};

/// In the page, `{ranking}` stands for the table, and `{NAME ands}`, `{NAME depth}` and
/// `{NAME ands/bit}` for one cipher's figures.
const PAGE: &str = include_str!("ranking.md.template");

/// Ascon-AEAD128 is measured on one block of ciphertext.
const AEAD_BYTES: u64 = 16;

#[derive(Serialize)]
struct Row {
    name: String,
    block_bits: usize,
    ands: Option<usize>,
    and_depth: Option<usize>,
    constraints: usize,
    advice_cells: Option<usize>,
    witness_bits: Option<usize>,
}

pub fn run(ui: &Ui) -> Outcome {
    ui.begin("measuring", Primitive::listed().count() as u64, Unit::Steps);
    let rows = Primitive::listed()
        .map(|primitive| measure(&primitive))
        .inspect(|_| ui.advance(1));
    let mut rows = rows.collect::<Outcome<Vec<Row>>>()?;
    rows.sort_by(|a, b| (a.constraints * b.block_bits).cmp(&(b.constraints * a.block_bits)));

    let table: Vec<String> = rows.iter().map(Row::markdown).collect();
    let mut page = PAGE.replace("{ranking}", &table.join("\n"));
    for row in &rows {
        for (figure, text) in [
            ("ands", whole(row.ands)),
            ("depth", whole(row.and_depth)),
            ("ands/bit", row.per_bit(row.ands)),
        ] {
            page = page.replace(&format!("{{{} {figure}}}", row.name), &text);
        }
    }
    ui.report(page.lines(), json!({ "ranking": rows }))
}

fn measure(primitive: &Primitive) -> Outcome<Row> {
    let lengths = Lengths {
        bytes: Some(AEAD_BYTES),
        ad_bytes: None,
    };
    let (statement, block_bits) = match primitive {
        Primitive::Cipher(cipher) => (
            Statement::new(StatementKind::Block, cipher)?,
            cipher.block_domain().bits(),
        ),
        Primitive::Permutation(permutation) => (
            Statement::permutation(*permutation),
            permutation.domain().bits(),
        ),
        Primitive::AsconAead => (lengths.aead()?, 8 * AEAD_BYTES as usize),
    };
    let field_cipher = primitive.cipher().filter(|cipher| cipher.field().is_some());
    let system = field_cipher.map_or(System::Groth16(Curve::Bls12_381), |cipher| {
        System::supporting(cipher)[0]
    });
    let gates = field_cipher
        .is_none()
        .then(|| gadget_gates(primitive, &lengths))
        .transpose()?;
    let advice_cells = match System::Halo2.check(&statement) {
        Ok(()) => Some(Layout::compile(&statement.netlist()?)?.size().advice_cells),
        Err(_) => None,
    };
    let witness_bits = match field_cipher {
        None => statement.size(System::Vole)?.witness_bits,
        Some(_) => None,
    };
    Ok(Row {
        name: primitive.to_string(),
        block_bits,
        ands: gates.as_ref().map(|gates| gates.ands()),
        and_depth: gates.as_ref().map(|gates| gates.and_depth()),
        constraints: statement.r1cs(system)?.size().constraints,
        advice_cells,
        witness_bits,
    })
}

impl Row {
    fn markdown(&self) -> String {
        let cells = [
            format!("`{}`", self.name),
            self.block_bits.to_string(),
            whole(self.ands),
            self.per_bit(self.ands),
            whole(self.and_depth),
            whole(Some(self.constraints)),
            self.per_bit(Some(self.constraints)),
            whole(self.advice_cells),
            self.per_bit(self.advice_cells),
            whole(self.witness_bits),
            self.per_bit(self.witness_bits),
        ];
        format!("| {} |", cells.join(" | "))
    }

    fn per_bit(&self, count: Option<usize>) -> String {
        count.map_or("n/a".into(), |count| {
            format!("{:.2}", count as f64 / self.block_bits as f64)
        })
    }
}

fn whole(count: Option<usize>) -> String {
    match count {
        None => "n/a".into(),
        Some(small @ ..1000) => small.to_string(),
        Some(large) => format!("{},{:03}", whole(Some(large / 1000)), large % 1000),
    }
}

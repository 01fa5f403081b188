//! The ranking: the page `docs/ranking.md`, its CSV and its chart.

use std::path::{Path, PathBuf};

use keyproof::ciphers::Primitive;
use keyproof::provers::{Progress, Unit};
use serde_json::json;

use super::row::Row;
use super::{chart, paper};
use crate::cli::output::{self, Content};
use crate::cli::{Outcome, Ui};

/// In the page, `{ranking}` stands for the table, and `{NAME depth}` and `{NAME ands/bit}` for one
/// cipher's figures.
const PAGE: &str = include_str!("ranking.md.template");

const CSV_HEAD: &str = "name,block_bits,ands,xors,and_depth,constraints,advice_cells,witness_bits,\
                        paper_ands,paper_xors,paper_and_depth\n";

/// Where the ranking goes, besides standard output.
#[derive(clap::Args)]
pub struct Files {
    /// With --ranking, also write its rows here as CSV
    #[arg(long, value_name = "FILE", requires = "ranking")]
    csv: Option<PathBuf>,
    /// With --ranking, also draw the lightweight-circuits paper's rows here as SVG
    #[arg(long, value_name = "FILE", requires = "ranking")]
    chart: Option<PathBuf>,
}

pub fn run(files: &Files, ui: &Ui) -> Outcome {
    let start = |path: &Path| output::start(path, Content::Text, [], ui);
    let outputs = [
        files.csv.as_deref().map(start).transpose()?,
        files.chart.as_deref().map(start).transpose()?,
    ];
    // The standard hashes and modes have no one block to count.
    let has_block = |primitive: &Primitive| match primitive {
        Primitive::Function(function) => paper::figures(function.name()).is_some(),
        _ => true,
    };
    let all = Primitive::listed().chain(Primitive::further());
    let ranked: Vec<Primitive> = all.filter(has_block).collect();
    ui.begin("measuring", ranked.len() as u64, Unit::Steps);
    let rows = ranked.iter().map(Row::measure).inspect(|_| ui.advance(1));
    let mut rows = rows.collect::<Outcome<Vec<Row>>>()?;
    rows.sort_by(|a, b| (a.constraints * b.block_bits).cmp(&(b.constraints * a.block_bits)));

    for (output, text) in outputs.into_iter().zip([csv(&rows), chart::svg(&rows)]) {
        if let Some(mut output) = output {
            output.append(text.as_bytes())?;
            output.commit()?;
        }
    }
    ui.report(page(&rows).lines(), json!({ "ranking": rows }))
}

fn page(rows: &[Row]) -> String {
    let table: Vec<String> = rows.iter().map(markdown).collect();
    let mut page = PAGE.replace("{ranking}", &table.join("\n"));
    for row in rows {
        for (figure, text) in [
            ("depth", whole(row.and_depth)),
            ("ands/bit", per_bit(row, row.ands)),
        ] {
            page = page.replace(&format!("{{{} {figure}}}", row.name), &text);
        }
    }
    page
}

fn markdown(row: &Row) -> String {
    let mut cells = vec![format!("`{}`", row.name), row.block_bits.to_string()];
    let costs = row.costs();
    for &[ours, papers] in &costs[..3] {
        cells.extend([whole(ours), papers.map_or(String::new(), |_| whole(papers))]);
    }
    cells.insert(4, per_bit(row, row.ands));
    for &[ours, _] in &costs[3..] {
        cells.extend([whole(ours), per_bit(row, ours)]);
    }
    format!("|{}|", cells.join("|"))
}

/// No name has a comma or a quote. A figure that does not apply is empty.
fn csv(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let costs = row.costs();
        let ours = costs.iter().map(|cost| cost[0]);
        let counts = ours.chain(costs[..3].iter().map(|cost| cost[1]));
        let cells: Vec<String> = counts
            .map(|count| count.map_or(String::new(), |count| count.to_string()))
            .collect();
        format!("{},{},{}\n", row.name, row.block_bits, cells.join(","))
    };
    CSV_HEAD.to_owned() + &rows.iter().map(line).collect::<String>()
}

fn per_bit(row: &Row, count: Option<usize>) -> String {
    count.map_or("n/a".into(), |count| {
        format!("{:.2}", count as f64 / row.block_bits as f64)
    })
}

fn whole(count: Option<usize>) -> String {
    match count {
        None => "n/a".into(),
        Some(small @ ..1000) => small.to_string(),
        Some(large) => format!("{},{:03}", whole(Some(large / 1000)), large % 1000),
    }
}

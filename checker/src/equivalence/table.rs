//! A report as text.

use std::fmt::{self, Display, Formatter};

use super::{Difference, Finding, Implementation, Obligation, Report, Row, Status};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let names = self.ciphers.iter().map(|row| row.cipher.len());
        let width = names.fold("cipher".len(), usize::max);
        let mut line = |cipher: &str, inputs: &dyn Display, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("  {cell:9}")).collect();
            writeln!(f, "{cipher:width$}  {inputs:>6}{}", cells.trim_end())
        };
        let columns = self.ciphers.iter().take(1).flat_map(|row| &row.results);
        let headings = columns.map(|cell| cell.implementation.to_string());
        line("cipher", &"inputs", headings.collect())?;
        for row in &self.ciphers {
            let labels = row.results.iter().map(|cell| cell.status.to_string());
            line(&row.cipher, &row.inputs, labels.collect())?;
        }

        for row in &self.ciphers {
            let has_more =
                |cell: &&Finding| !matches!(cell.status, Status::NotApplicable | Status::Sampled);
            // A cipher's proofs make one paragraph.
            let mut follows_proof = false;
            for cell in row.results.iter().filter(has_more) {
                let is_proof = cell.status == Status::Proved;
                let gap = if follows_proof && is_proof { "" } else { "\n" };
                write!(f, "{gap}{}, {cell}", row.cipher)?;
                follows_proof = is_proof;
            }
            if let Some(columns) = still_sampled(row) {
                let gap = if follows_proof { "" } else { "\n" };
                writeln!(f, "{gap}{}, still sampled: {columns}", row.cipher)?;
            }
        }
        for row in self.ciphers.iter().filter(|row| row.known_answers == 0) {
            let cipher = &row.cipher;
            writeln!(
                f,
                "\n{cipher} has no known answers, so the software's were taken as right."
            )?;
        }
        let verdict = if self.passed { "Passed" } else { "FAILED" };
        write!(
            f,
            "\n{verdict}. \"sampled\" holds for the inputs tried, and \"proved\" for all inputs."
        )
    }
}

/// The columns that a row's proofs say nothing of, if it has any proof.
fn still_sampled(row: &Row) -> Option<String> {
    let cells = row.results.iter();
    cells.clone().find(|cell| cell.status == Status::Proved)?;
    let formal = cells
        .clone()
        .find(|cell| cell.implementation == Implementation::Formal)?;
    let name = |cell: &Finding| match (cell.implementation, formal.status, &formal.detail) {
        (Implementation::Rtl, Status::Proved, _) => None,
        (Implementation::Rtl, Status::NotApplicable, Some(why)) => Some(format!("rtl ({why})")),
        (column, ..) => Some(column.to_string()),
    };
    let sampled = cells.filter(|cell| cell.status == Status::Sampled);
    let names: Vec<_> = sampled.filter_map(name).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.implementation, self.status)?;
        end_line(f, self.detail.as_deref())?;
        let same_run = |a: &Obligation, b: &Obligation| {
            let both_rounds = a.part.starts_with("round") && b.part.starts_with("round");
            both_rounds && (a.status, &a.detail) == (b.status, &b.detail)
        };
        for run in self.obligations.chunk_by(same_run) {
            let part = match run {
                [first, .., last] => format!("{} to {}", first.part, last.part),
                _ => run[0].part.clone(),
            };
            write!(f, "  {part:20} {}", run[0].status)?;
            end_line(f, run[0].detail.as_deref())?;
        }
        self.difference.iter().try_for_each(|found| found.fmt(f))
    }
}

fn end_line(f: &mut Formatter<'_>, detail: Option<&str>) -> fmt::Result {
    match detail {
        Some(detail) => writeln!(f, " ({detail})"),
        None => writeln!(f),
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "  on {}", self.origin)?;
        if let Some(key) = &self.key {
            writeln!(f, "    key       {key}")?;
        }
        writeln!(f, "    input     {}", self.input)?;
        writeln!(f, "    expected  {}", self.expected)?;
        writeln!(f, "    actual    {}", self.actual)?;
        if let Some(first) = &self.first_wrong_state {
            let (round, bit) = (first.round, first.bit);
            writeln!(
                f,
                "  the states first differ after round {round}, at bit {bit}"
            )?;
            writeln!(f, "    expected  {}", first.expected)?;
            writeln!(f, "    actual    {}", first.actual)?;
        }
        self.note
            .iter()
            .try_for_each(|note| writeln!(f, "  {note}"))
    }
}

//! VHDL as Verilog, from `ghdl --synth`.
//!
//! GHDL 2.0 writes Verilog that is not quite its own netlist, and this mends what is known: it drops
//! `when others`, puts a wide constant in quotes, shifts a signed number without its sign, and does
//! not escape a name such as `input`.

use std::collections::HashMap;
use std::time::Duration;

use keyproof_gadgets::hdl::Source;

use super::{Core, vhdl, vhdl_rules};
use crate::equivalence::Error;
use crate::equivalence::tool::{Scratch, printable};

const NAME: &str = "translation";
/// The words that GHDL starts a line with, and those that it puts anywhere, which VHDL reserves.
const FIRST_WORDS: [&str; 12] = [
    "module",
    "endmodule",
    "input",
    "output",
    "inout",
    "wire",
    "reg",
    "localparam",
    "assign",
    "always",
    "initial",
    "endcase",
];
const RESERVED: [&str; 6] = ["if", "else", "case", "begin", "end", "or"];

pub struct Translation {
    /// All its names are in lower case.
    pub source: Source,
    /// For each of its lines, the latest place in the VHDL that GHDL named.
    origins: Vec<String>,
}

impl Translation {
    /// The inner error is the reason that there is none to trust.
    pub fn of(core: &Core, time_limit: Duration) -> Result<Result<Self, String>, Error> {
        let scratch = Scratch::new(time_limit)?;
        let (standard, log) = vhdl::analyse(&core.sources(&scratch)?, &core.top, &scratch)?;
        if let Some(unbound) = vhdl::unbound_component(&log) {
            return Err(Error::Core(unbound));
        }
        if let Some(reason) = vhdl_rules::first_breach(&core.texts()?) {
            return Ok(Err(printable(&reason)));
        }
        let synthesise = |form: &str| {
            let job = vhdl::ghdl(&scratch, "--synth", standard).args(vhdl::generic_options(core));
            let bytes = job.args([form, &core.top]).output()?;
            Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        };
        let verilog = match synthesise("--out=verilog") {
            Err(Error::ToolFailed { log, .. }) => {
                let cause = log.lines().find(|line| {
                    line.contains(':') && !line.contains("note:") && !line.contains("warning:")
                });
                return Ok(Err(format!(
                    "GHDL cannot synthesise it: {}",
                    cause.unwrap_or(&log).trim()
                )));
            }
            other => other?,
        };
        let netlist = match verilog.contains("endcase") {
            true => synthesise("--out=raw-vhdl")?,
            false => String::new(),
        };
        Ok(Self::mended(&verilog, &others_in(&netlist)))
    }

    fn mended(verilog: &str, others: &HashMap<&str, String>) -> Result<Self, String> {
        let (mut text, mut origins) = (String::new(), Vec::new());
        let (mut origin, mut selected) = ("", "");
        for line in verilog.lines().map(str::trim) {
            if let Some(comment) = line.strip_prefix("/* ") {
                origin = comment.rsplit_once(':').map_or(origin, |(place, _)| place);
                continue;
            }
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            if code.contains(['/', '%']) || comment.contains("smul") {
                let problem = "GHDL's Verilog for a division or a signed product cannot be trusted";
                return Err(printable(&format!("{origin}: {problem}")));
            }
            if let Some((_, arm)) = code.split_once(": ").filter(|_| code.contains(" <= ")) {
                selected = arm.split(' ').next().unwrap_or_default();
            }
            if code.starts_with("default") {
                selected = "";
            }
            if let Some(value) = others.get(selected).filter(|_| code == "endcase") {
                text += &format!("default: {} ", escaped(&format!("{selected} <= {value};")));
            }
            // A signal follows its driver a step late, so a clock through one must not pass for a copy.
            let copy = code
                .split_once(" = ")
                .filter(|_| comment.contains("signal)"));
            let late = copy.map(|(target, source)| {
                let source = source.trim_end_matches([';', ' ']);
                format!("{target} = ({source}) & ({source});")
            });
            let code = late.as_deref().unwrap_or(code);
            text += &match code {
                "always @*" => "always_comb".into(),
                _ if code.contains("$signed") => escaped(&code.replace(" >> ", " >>> ")),
                _ => escaped(code),
            };
            text.push('\n');
            origins.push(origin.to_owned());
        }
        Ok(Self {
            source: Source {
                name: NAME.into(),
                text,
            },
            origins,
        })
    }

    /// A problem with the Verilog, told by the VHDL's own lines.
    pub fn doubt(&self, problem: &str) -> String {
        let located = |word: &str| {
            let line: usize = word.strip_prefix(NAME)?.trim_matches(':').parse().ok()?;
            let origin = self.origins.get(line.checked_sub(1)?)?;
            Some(format!("near {origin}:"))
        };
        let words = problem
            .split(' ')
            .map(|word| located(word).unwrap_or(word.into()));
        format!(
            "in GHDL's translation, {}",
            printable(&words.collect::<Vec<_>>().join(" "))
        )
    }
}

/// The `when others` value of each selected assignment in GHDL's VHDL form of the same netlist.
fn others_in(netlist: &str) -> HashMap<&str, String> {
    let (mut others, mut selected) = (HashMap::new(), "");
    for line in netlist.lines().map(str::trim) {
        if line.starts_with("with ") {
            selected = line.rsplit(' ').nth(1).unwrap_or_default();
        } else if let Some(value) = line.strip_suffix(" when others;") {
            let filled = value.strip_prefix('(').and_then(|rest| {
                let (top, level) = rest.split_once(" downto 0 => '")?;
                Some(format!(
                    "\"{}\"",
                    level.get(..1)?.repeat(top.parse::<usize>().ok()? + 1)
                ))
            });
            others.insert(
                selected,
                filled.unwrap_or_else(|| value.replace('\'', "\"")),
            );
        }
    }
    others
}

/// A line of GHDL's Verilog, with each name escaped and each quoted constant made a number.
fn escaped(line: &str) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_$'\"".contains(c);
    let (mut text, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(is_in_word) {
        let is_first = rest.len() == line.len() && ["", "("].contains(&&rest[..start]);
        text += &rest[..start];
        let length = rest[start..]
            .find(|c| !is_in_word(c))
            .unwrap_or(rest.len() - start);
        let word;
        (word, rest) = rest[start..].split_at(length);
        let is_assigned = [" =", " <=", "["].iter().any(|sign| rest.starts_with(sign));
        let is_keyword = RESERVED.contains(&word)
            || (is_first && !is_assigned && FIRST_WORDS.contains(&word))
            || (line.starts_with("always") && ["posedge", "negedge"].contains(&word))
            || (is_first && word == "default" && rest.starts_with(':'));
        text += &match word.as_bytes()[0] {
            b'"' => format!(
                "{}'b{}",
                word.len().saturating_sub(2),
                word.trim_matches('"')
            ),
            b'$' | b'0'..=b'9' => word.into(),
            _ if is_keyword => word.into(),
            _ => format!("\\{} ", word.to_ascii_lowercase()),
        };
    }
    text + rest
}

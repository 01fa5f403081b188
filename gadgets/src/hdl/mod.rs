//! The Verilog reader that the importer and the checker share. It gives a design the meaning that
//! a simulator does, or refuses it with a file and a line.
//!
//! | Step | In | It accepts |
//! | --- | --- | --- |
//! | Preprocess and parse | `text` | listed directives, items, statements, operators and system functions |
//! | Elaborate | `yosys` | Yosys sets parameters, widths and loops, and runs no synthesis pass |
//! | Lower to gates | `lower` | listed cells, one driver to a net, complete sensitivity lists |
//! | Evaluate | [`Frame`] | anything; but it tracks when each bit is X, and why |
//!
//! Wherever a simulator and a synthesiser may part, such as a decision on an X, a read out of range
//! or a latch, the gates give X. So an output that is never X is the same for both.
//!
//! # The Verilog that is accepted
//!
//! Widths are the standard's. What is not listed here is refused.
//!
//! | Accepted | Provided that |
//! | --- | --- |
//! | Modules, packages, parameters, `generate`, `assign`, logic gates | Each bit has one driver, or is a `wand` or `wor` |
//! | `always @*`, `always_comb`, `always @(a or b)` | The list has all that the block reads, and it makes no latch that an output needs |
//! | `always @(posedge clk)`, `always_ff`, with an asynchronous reset | A register assigned with `=` is read only inside its block. Its `<=` always has one delay, of at most 100 ns. |
//! | `if`, `case`, `casez`, `casex` | A label's X, Z or `?` is a wildcard |
//! | `full_case`, `parallel_case`, `unique case`, `priority case` | The claim is true |
//! | `for`, `while`, `repeat` | Only a `for` loop's head changes its counter, which never wraps round |
//! | Functions and tasks | They read changing signals through arguments. One with wildcards is not called with constants. |
//! | Operators, `===` included; indices; constant system functions | No X reaches an output: from a literal, an index that overflows or is out of range, or a division by zero |
//! | `initial`, `$readmemh` | They set constants or a ROM. A register's first value counts as X. |
//! | Macros, includes, `translate_off` | Icarus, Verilator and synthesis get the same gates |
//! | `$display`, `$error`, assertions | They only report. The proof leaves them out. |
//!
//! The importer also takes a written X as a don't-care, and ignores the delay of an `assign`. Its
//! gates come from Yosys's synthesis, and must agree with the reader on every input of up to 16
//! bits, or else on 4,096 random ones.

mod aig;
mod design;
mod frame;
mod lower;
mod races;
mod rtlil;
mod text;
pub(crate) mod yosys;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use aig::{Aig, Literal, Node};
pub use design::{Design, Gate, Net, Port};
pub use frame::{Frame, Signal};
use text::{Checked, VIEWS, WILDCARDS};
pub use yosys::satisfy;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("reading Verilog needs Yosys, and `yosys` is not on PATH")]
    NoYosys,
    #[error("Yosys took over {} s", .0.as_secs())]
    OutOfTime(Duration),
    /// What Yosys printed.
    #[error("Yosys refused the design: {}", yosys::causes(.0))]
    Yosys(String),
    #[error("Yosys could not be run: {0}")]
    Io(#[from] std::io::Error),
}

/// A line of the user's source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Place {
    file: Arc<str>,
    line: u32,
}

impl Place {
    fn says(&self, problem: impl Display) -> String {
        format!("{self}: {problem}").replace(char::is_control, " ")
    }

    fn refuse(&self, problem: impl Display) -> Error {
        Error::Refused(self.says(problem))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.file {
            "" => write!(f, "line {}", self.line),
            file => write!(f, "{file}:{}", self.line),
        }
    }
}

/// A source file. Its name is for messages, and may be empty.
pub struct Source {
    pub name: String,
    pub text: String,
}

/// What to read.
pub struct Request<'a> {
    pub sources: &'a [Source],
    /// Where `$readmemh` finds its file, and an include is looked for first.
    pub folder: &'a Path,
    pub includes: &'a [PathBuf],
    /// The name and the text of each macro.
    pub defines: &'a [(&'a str, &'a str)],
    /// By default, the last module that no other one uses.
    pub top: Option<&'a str>,
    /// `#(.NAME(VALUE), ...)` for the top, or nothing.
    pub parameters: &'a str,
    /// Whether outputs are read only once they have settled, however long a wire's delay is.
    pub waits_to_settle: bool,
    pub time_limit: Duration,
}

/// A design, and each module in it.
pub struct Library {
    top: String,
    /// By the name that its parameters gave it.
    modules: BTreeMap<String, Design>,
}

impl Library {
    pub fn top(&self) -> &Design {
        &self.modules[&self.top]
    }

    /// A module, once for each set of parameters that the design gives it.
    pub fn copies_of<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a Design> {
        self.modules.values().filter(move |one| one.name == module)
    }
}

/// Reads a design. If some of its text is for one tool alone, it is read as each tool would, and
/// the gates must come out the same.
pub fn read(request: &Request<'_>) -> Result<Library, Error> {
    let (checked, hidden) = text::check(request, &VIEWS[0])?;
    let library = elaborate(request, &checked)?;
    races::refuse_any(library.top())?;
    let Some(place) = hidden else {
        return Ok(library);
    };
    let mut seen = vec![checked.text];
    for view in &VIEWS[1..] {
        let (other, _) = text::check(request, view)?;
        if !seen.contains(&other.text) && !elaborate(request, &other)?.top().equals(library.top()) {
            return Err(place.refuse(format_args!(
                "text that only some tools see starts here, and makes the design differ between {} \
                 and {}",
                VIEWS[0].tool, view.tool
            )));
        }
        seen.push(other.text);
    }
    Ok(library)
}

fn elaborate(request: &Request<'_>, checked: &Checked) -> Result<Library, Error> {
    let text = yosys::elaborate(request, &checked.text, checked)?;
    if let Some(place) = &checked.wildcards {
        let unguarded = text::without_wildcard_guards(&checked.text);
        let count = |rtlil: &str| rtlil.matches(WILDCARDS).count();
        if count(&yosys::elaborate(request, &unguarded, checked)?) != count(&text) {
            return Err(place.refuse(
                "a function with casez or casex, such as this, is called with constants, and Yosys \
                 then ignores its wildcards",
            ));
        }
    }
    lower::library(&rtlil::parse(&text)?, checked)
}

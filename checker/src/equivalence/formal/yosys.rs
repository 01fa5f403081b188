//! Yosys's two halves: its front end turns RTL into gates, and its ABC decides a miter.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::aig::{Aig, Assignment, Literal};
use crate::equivalence::Error;
use crate::equivalence::rtl::{self, Core};
use crate::equivalence::tool::{ABC, Scratch, YOSYS, excerpt};

const PARENT: &str = "keyproof_parent";

/// No pass optimises, so none can resolve an X in the core's favour. Mapping a shift would, so
/// shifts are kept. So are the hierarchy, and the two cells that a binary matrix is made of: Yosys
/// takes minutes to expand LowMC's. The second `techmap` is for the adders that the first makes out
/// of a multiplier.
const SCRIPT: &str = "hierarchy -simcheck -top keyproof_parent; proc -noopt; opt_clean m:* %m; \
                      memory_collect; memory_map; async2sync; dffunmap; \
                      techmap t:* t:$and %d t:$reduce_xor %d t:$sh* %d t:$ssh* %d; \
                      techmap t:$fa t:$alu";
const DESIGN: &str = "design.json";

/// What `write_json` gives.
#[derive(Deserialize)]
pub struct Hierarchy {
    pub modules: BTreeMap<String, Module>,
}

#[derive(Deserialize)]
pub struct Module {
    pub ports: BTreeMap<String, Port>,
    pub cells: BTreeMap<String, Cell>,
    pub netnames: BTreeMap<String, Wire>,
}

#[derive(Deserialize)]
pub struct Port {
    pub direction: String,
    pub bits: Vec<Bit>,
}

#[derive(Deserialize)]
pub struct Cell {
    #[serde(rename = "type")]
    pub kind: String,
    pub parameters: BTreeMap<String, String>,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

impl Cell {
    pub fn is_signed(&self, pin: &str) -> bool {
        let flag = self.parameters.get(&format!("{pin}_SIGNED"));
        flag.is_some_and(|bits| bits.contains('1'))
    }
}

#[derive(Deserialize)]
pub struct Wire {
    pub bits: Vec<Bit>,
    pub attributes: BTreeMap<String, IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub enum Bit {
    Net(u32),
    /// 0, 1, x or z.
    Level(char),
}

impl Hierarchy {
    pub fn of(core: &Core, timeout: Duration) -> Result<Self, Error> {
        let scratch = Scratch::new(timeout)?;
        let (mut files, overrides) = (core.sources(&scratch)?, rtl::parameter_overrides(core));
        let parent = format!(
            "module {PARENT}; {} {overrides} dut (); endmodule\n",
            core.top
        );
        files.push(scratch.write("parent.v", parent)?);
        rtl::in_either_language(|modern| {
            let frontend = if modern {
                "verilog -defer -sv"
            } else {
                "verilog -defer"
            };
            let job = scratch
                .job(YOSYS)
                .in_current_folder()
                .args(["-q", "-f", frontend, "-p", SCRIPT, "-b", "json", "-o"]);
            job.arg(scratch.path(DESIGN)).args(&files).run()
        })?;
        serde_json::from_slice(&scratch.take(DESIGN)?).map_err(|cause| Error::ToolFailed {
            program: YOSYS.program,
            log: format!("its JSON is not as expected: {cause}"),
        })
    }

    /// The core's own module, under the name that its parameters gave it.
    pub fn top(&self) -> &str {
        let dut = self
            .modules
            .get(PARENT)
            .and_then(|parent| parent.cells.get("dut"));
        dut.map_or("", |cell| &cell.kind)
    }

    /// The names of a module, one for each set of parameters that the core gives it.
    pub fn copies_of(&self, module: &str) -> Result<Vec<&str>, Error> {
        let is_copy = |name: &&str| {
            let own = name
                .strip_prefix("$paramod")
                .and_then(|rest| rest.split('\\').nth(1));
            own.unwrap_or(name) == module
        };
        let copies: Vec<_> = self
            .modules
            .keys()
            .map(String::as_str)
            .filter(is_copy)
            .collect();
        match copies.is_empty() {
            true => Err(Error::Core(format!(
                "the core uses no module named {module}"
            ))),
            false => Ok(copies),
        }
    }
}

pub enum Verdict {
    Never,
    Sometimes(Assignment),
    OutOfTime,
}

/// Whether any values of the variables make `miter` true.
pub fn decide(aig: &Aig, miter: Literal, timeout: Duration) -> Result<Verdict, Error> {
    let scratch = Scratch::new(timeout)?;
    scratch.write("miter.aig", aig.to_aiger(miter))?;
    // Merging equal nodes comes first. `iprove` starts by rewriting, after which the two sides'
    // XOR trees no longer look alike.
    let script = "read_aiger miter.aig; dfraig -C 10000; iprove; write_cex -n model";
    let log = match scratch.job(ABC).args(["-s", "-q", script]).run() {
        Err(Error::TimedOut { .. }) => return Ok(Verdict::OutOfTime),
        other => other?,
    };
    let says = |word: &str| log.lines().any(|line| line.starts_with(word));
    let unreadable = || Error::ToolFailed {
        program: ABC.program,
        log: format!("{}its answer is not as expected", excerpt(&log)),
    };
    if says("UNSATISFIABLE") {
        Ok(Verdict::Never)
    } else if says("UNDECIDED") {
        Ok(Verdict::OutOfTime)
    } else if says("SATISFIABLE") {
        let model = scratch.take("model")?;
        let digits = model.windows(2).filter(|pair| pair[0] == b'=');
        let values: Vec<_> = digits.map(|pair| pair[1] == b'1').collect();
        let assignment = aig.assign(&values).filter(|values| values.get(miter));
        assignment.map(Verdict::Sometimes).ok_or_else(unreadable)
    } else {
        Err(unreadable())
    }
}

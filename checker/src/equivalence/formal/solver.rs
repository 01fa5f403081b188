//! Asks a SAT solver whether a function is ever true.

use std::time::Duration;

use keyproof_ciphers::Value;
use keyproof_gadgets::hdl::{self, Aig, Literal, Node};

use crate::equivalence::Error;
use crate::equivalence::tool::{ABC, Scratch, excerpt};

pub enum Verdict {
    Never,
    Sometimes(Assignment),
    OutOfTime,
}

/// A value for every node.
pub struct Assignment(Vec<u64>);

impl Assignment {
    pub fn number(&self, word: &[Literal]) -> Value {
        number(word, &self.0, 0)
    }
}

/// What a word holds in one of the runs of [`Aig::simulate`].
pub fn number(word: &[Literal], values: &[u64], lane: usize) -> Value {
    Value::from_bits(word.len(), |index| {
        word[index].lanes(values) >> lane & 1 == 1
    })
}

/// Uses ABC, which comes with most builds of Yosys, or else Yosys's own, slower solver.
pub fn decide(aig: &Aig, goal: Literal, timeout: Duration) -> Result<Verdict, Error> {
    let found = match ask_abc(aig, goal, timeout) {
        Err(Error::MissingTool { .. }) => hdl::satisfy(aig, goal, timeout)
            .map(|found| found.map(Some))
            .map_err(Error::from),
        other => other,
    };
    let variables = match found {
        Ok(None) => return Ok(Verdict::Never),
        Ok(Some(None)) | Err(Error::TimedOut { .. }) => return Ok(Verdict::OutOfTime),
        Ok(Some(Some(variables))) => variables,
        Err(error) => return Err(error),
    };
    let values = aig.simulate(|number| u64::from(variables.get(number) == Some(&true)));
    match goal.lanes(&values) & 1 {
        1 => Ok(Verdict::Sometimes(Assignment(values))),
        _ => Err(unreadable("")),
    }
}

fn unreadable(log: &str) -> Error {
    Error::ToolFailed {
        program: ABC.program,
        log: format!("{}its answer is not as expected", excerpt(log)),
    }
}

/// Nothing if the goal is never true; or else the variables that make it so, unless ABC gave up.
fn ask_abc(
    aig: &Aig,
    goal: Literal,
    timeout: Duration,
) -> Result<Option<Option<Vec<bool>>>, Error> {
    if let Some(is_met) = goal.constant() {
        return Ok(is_met.then_some(Some(Vec::new())));
    }
    let scratch = Scratch::new(timeout)?;
    scratch.write("miter.aig", aiger(aig, goal))?;
    // Merging equal nodes comes first. `iprove` starts by rewriting, after which the two sides'
    // XOR trees no longer look alike.
    let script = "read_aiger miter.aig; dfraig -C 10000; iprove; write_cex -n model";
    let log = scratch.job(ABC).args(["-s", "-q", script]).run()?;
    let says = |word: &str| log.lines().any(|line| line.starts_with(word));
    if says("UNSATISFIABLE") {
        Ok(None)
    } else if says("UNDECIDED") {
        Ok(Some(None))
    } else if says("SATISFIABLE") {
        let model = scratch.take("model")?;
        let digits = model.windows(2).filter(|pair| pair[0] == b'=');
        Ok(Some(Some(digits.map(|pair| pair[1] == b'1').collect())))
    } else {
        Err(unreadable(&log))
    }
}

/// Binary AIGER with one output. The format has only ANDs, and numbers variables before them.
fn aiger(aig: &Aig, output: Literal) -> Vec<u8> {
    let variables = aig.variable_count() as u32;
    let (mut last, mut body) = (variables, Vec::new());
    let mut and = |a: u32, b: u32| {
        last += 1;
        for mut delta in [2 * last - a.max(b), a.abs_diff(b)] {
            while delta >= 0x80 {
                body.push(delta as u8 | 0x80);
                delta >>= 7;
            }
            body.push(delta as u8);
        }
        2 * last
    };
    let mut numbers = vec![0; aig.size()];
    let number = |numbers: &[u32], bit: Literal| numbers[bit.node()] ^ u32::from(bit.is_negated());
    for index in aig.cone(&[output]) {
        let [a, b, c] = aig.node(index).operands().map(|bit| number(&numbers, bit));
        let mut select = |if_set: u32, if_clear: u32| {
            let (set, clear) = (and(a, if_set), and(a ^ 1, if_clear));
            and(set ^ 1, clear ^ 1) ^ 1
        };
        numbers[index] = match aig.node(index) {
            Node::Variable(variable) => 2 * (variable + 1),
            Node::Xor(..) => select(b ^ 1, b),
            Node::Select(..) => select(b, c),
            Node::And(..) => and(a, b),
        };
    }
    let (gates, output) = (last - variables, number(&numbers, output));
    [
        format!("aig {last} {variables} 0 1 {gates}\n{output}\n").into_bytes(),
        body,
    ]
    .concat()
}

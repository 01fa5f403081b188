//! The programs that this process compiled last. They hold nothing secret.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use keyproof_gadgets::vole::{Lowering, Program};

use crate::Error;
use crate::files::encoding::Writer;
use crate::systems::job::Job;

/// A long claim's first, middle and last windows, and one to spare.
const KEPT: usize = 4;
/// A larger program of a lone window, such as a user's circuit, may take much memory.
const MOST_LONE_BITS: usize = 1 << 16;

/// Each after its statement's bytes and its window's shape, which together fix its circuit.
static RECENT: Mutex<VecDeque<(Vec<u8>, Arc<Program>)>> = Mutex::new(VecDeque::new());

pub(super) fn get(lowering: &Lowering, job: &Job, window: usize) -> Result<Arc<Program>, Error> {
    let mut name = Writer::default();
    job.statement.write(&mut name);
    name.bytes(&job.windows.shape(window));
    let lock = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, program)) = lock().iter().find(|(known, _)| *known == name.0) {
        return Ok(Arc::clone(program));
    }
    let program = Arc::new(lowering.compile(&job.windows.netlist(window)?)?);
    if job.windows.count() > 1 || program.witness_bits() <= MOST_LONE_BITS {
        let mut recent = lock();
        recent.retain(|(known, _)| *known != name.0);
        recent.truncate(KEPT - 1);
        recent.push_front((name.0, Arc::clone(&program)));
    }
    Ok(program)
}

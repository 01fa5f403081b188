//! A proof that is ready to be made.

use std::collections::HashMap;
use std::fmt;

use crate::files::encoding::Writer;
use crate::sealed::Documents;
use crate::statements::relation::Request;
use crate::systems::job::{Job, Proves, Sink};
use crate::{Error, Progress, Proof, ProofHead};

/// A true claim and its secret, not yet proved. It can say what it will disclose and how large it
/// will be, and can write a long proof in flat memory.
pub struct Plan<'a> {
    pub(crate) head: ProofHead,
    pub(crate) request: Request<'a>,
    pub(crate) system: &'a dyn Proves,
    pub(crate) progress: &'a dyn Progress,
}

impl fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Plan").field(&self.head).finish()
    }
}

impl Plan<'_> {
    /// What the proof will say.
    pub fn head(&self) -> &ProofHead {
        &self.head
    }

    /// For a disclosure, exactly what a verifier will be shown.
    pub fn documents(&self) -> Option<&Documents> {
        self.request.documents.as_ref()
    }

    /// The length that the proof file will have.
    pub fn proof_bytes(&self) -> Result<u64, Error> {
        let (job, mut sizes) = (self.job(), HashMap::new());
        let mut total = self.head.bytes.len() as u64;
        for window in 0..job.windows.count() {
            let shape = job.windows.shape(window);
            let size = match sizes.get(&shape) {
                Some(&size) => size,
                None => self.system.window_bytes(&job, window)?,
            };
            sizes.insert(shape, size);
            total += size;
        }
        Ok(total)
    }

    /// Makes the proof, in memory.
    pub fn prove(self) -> Result<Proof, Error> {
        let mut windows = Vec::new();
        self.run(&mut |window| {
            windows.push(window);
            Ok(())
        })?;
        let head = self.head;
        Ok(Proof { head, windows })
    }

    /// Makes the proof, and hands its file to `take` piece by piece, such as to
    /// [`Output::append`](crate::Output::append). Returns its length.
    pub fn write(self, mut take: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<u64, Error> {
        let mut length = self.head.bytes.len() as u64;
        take(&self.head.bytes)?;
        self.run(&mut |window| {
            let mut writer = Writer::default();
            self.head.system().write_window(&window, &mut writer);
            length += writer.0.len() as u64;
            take(&writer.0)
        })?;
        Ok(length)
    }

    fn job(&self) -> Job<'_> {
        self.head.job(&*self.request.windows, self.progress)
    }

    fn run(&self, sink: &mut Sink) -> Result<(), Error> {
        self.system.prove(&self.job(), &self.request.secret, sink)
    }
}

//! One party of polytune's protocol. It opens no socket: `keyproof_engines/garbled.py` starts it,
//! gives it a task on standard input, and carries its messages to the other parties over TLS.

mod pipe;
mod task;

use std::error::Error;
use std::process::{self, ExitCode};
use std::{io, panic};

use pipe::Pipe;
use task::Task;

fn run() -> Result<(), Box<dyn Error>> {
    let task = Task::read(&mut io::stdin().lock())?;
    let pipe = Pipe::open(task.circuit.input_regs.len());
    let receivers = [task.receiver];
    let protocol = polytune::mpc(
        &pipe,
        &task.circuit,
        &task.bits,
        task.receiver,
        task.me,
        &receivers,
        None,
    );
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    Ok(pipe.finish(&runtime.block_on(protocol)?)?)
}

fn main() -> ExitCode {
    // polytune panics at some bad messages, such as a garbled row that does not decrypt.
    panic::set_hook(Box::new(|_| {
        eprintln!("one of its checks failed");
        process::exit(1);
    }));
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

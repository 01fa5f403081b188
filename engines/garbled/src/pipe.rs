//! polytune's channel, over standard input and output. Words are 32 bits, little-endian.
//!
//! A request is (kind, party, length, bytes). Each `RECEIVE` is answered by (party, length, bytes).

use std::io::{self, Read, Write};
use std::{process, thread};

use polytune::channel::Channel;
use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const SEND: u32 = 0;
const RECEIVE: u32 = 1;
const FINISH: u32 = 2;

pub struct Pipe {
    inboxes: Vec<Mutex<UnboundedReceiver<Vec<u8>>>>,
}

impl Pipe {
    /// The process ends when standard input does, so it cannot outlive the one that started it.
    pub fn open(parties: usize) -> Self {
        let (senders, inboxes): (Vec<_>, Vec<_>) =
            (0..parties).map(|_| unbounded_channel()).unzip();
        thread::spawn(move || {
            while deliver(&mut io::stdin().lock(), &senders).is_ok() {}
            process::exit(1);
        });
        Self {
            inboxes: inboxes.into_iter().map(Mutex::new).collect(),
        }
    }

    pub fn finish(&self, output: &[bool]) -> io::Result<()> {
        let bytes: Vec<u8> = output.iter().map(|&bit| bit.into()).collect();
        request(FINISH, 0, &bytes)
    }
}

impl Channel for Pipe {
    type SendError = io::Error;
    type RecvError = io::Error;

    async fn send_bytes_to(&self, party: usize, data: Vec<u8>, _phase: &str) -> io::Result<()> {
        request(SEND, party, &data)
    }

    async fn recv_bytes_from(&self, party: usize, _phase: &str) -> io::Result<Vec<u8>> {
        let mut inbox = self.inboxes[party].lock().await;
        request(RECEIVE, party, &[])?;
        inbox.recv().await.ok_or(io::ErrorKind::BrokenPipe.into())
    }
}

pub fn read_word(input: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    input.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

fn deliver(input: &mut impl Read, inboxes: &[UnboundedSender<Vec<u8>>]) -> io::Result<()> {
    let party = read_word(input)? as usize;
    let mut message = vec![0; read_word(input)? as usize];
    input.read_exact(&mut message)?;
    // An inbox closes when the protocol has failed, and the main thread is about to say why.
    let _ = inboxes[party].send(message);
    Ok(())
}

fn request(kind: u32, party: usize, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    let mut output = io::stdout().lock();
    output.write_all(
        [kind, party as u32, length]
            .map(u32::to_le_bytes)
            .as_flattened(),
    )?;
    output.write_all(bytes)?;
    output.flush()
}

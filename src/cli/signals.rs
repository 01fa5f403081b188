//! Ctrl-C and its kin end the command, and leave no temporary file and no child behind.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Set as soon as a signal arrives.
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    #[cfg(unix)]
    pub fn start() -> std::io::Result<Self> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

        let (arrived, ignored) = (Arc::default(), ignored());
        let mut wanted = vec![SIGHUP, SIGINT, SIGTERM];
        wanted.retain(|signal| ignored >> (signal - 1) & 1 == 0);
        let mut signals = signal_hook::iterator::Signals::new(&wanted)?;
        for signal in wanted {
            signal_hook::flag::register(signal, Arc::clone(&arrived))?;
        }
        std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                keyproof::gadgets::host::abandon_all();
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
        Ok(Self(arrived))
    }

    #[cfg(not(unix))]
    pub fn start() -> std::io::Result<Self> {
        Ok(Self(Arc::default()))
    }

    /// Never returns if a signal has come, since the failure that it caused is not the outcome.
    pub fn give_way(&self) {
        while self.0.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }
}

/// A bit for each signal that our parent told us to ignore, as `nohup` does. Only Linux tells.
#[cfg(unix)]
fn ignored() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .unwrap_or(0)
}

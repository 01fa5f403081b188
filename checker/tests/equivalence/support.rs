use std::fs;
use std::path::{Path, PathBuf};

use keyproof_checker::equivalence::{
    Clock, Core, Finding, Implementation, Options, check, reference_verilog,
};
use keyproof_ciphers::Cipher;
use keyproof_gadgets::verilog::module_name;
use tempfile::TempDir;

/// A cipher that simulates and proves in a moment.
pub const SMALL: &str = "lowmc-16-16-4-3";

/// One column for one cipher, and a folder for the files that the check reads.
pub struct Bench {
    pub options: Options,
    folder: TempDir,
}

impl Bench {
    pub fn new(cipher: &str, column: Implementation) -> Self {
        let mut options = Options::default();
        options.ciphers = vec![cipher.parse().unwrap()];
        options.implementations = vec![column];
        // Tools must take this path as text.
        let folder = tempfile::Builder::new().prefix("my core; '").tempdir();
        Self {
            options,
            folder: folder.unwrap(),
        }
    }

    pub fn cipher(&self) -> &Cipher {
        self.options.ciphers[0].cipher().unwrap()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn reference(&self) -> String {
        reference_verilog(self.cipher()).unwrap()
    }

    pub fn core(&mut self, files: Vec<PathBuf>, top: &str) -> &mut Core {
        self.options.core.insert(Core::new(files, top))
    }

    /// Checks an edited copy of the reference, driven as its first lines say.
    pub fn edited_reference(&mut self, text: &str) -> &mut Core {
        let option = |name| {
            let mut words = text.split_whitespace().skip_while(|word| *word != name);
            words.nth(1)
        };
        let top = format!("{}_reference", module_name(self.cipher()));
        let core = self.core(vec![self.file("core.v", text)], &top);
        core.ports = option("--port").unwrap().parse().unwrap();
        core.clock = option("--latency").map(|edges| Clock::new("clk", edges.parse().unwrap()));
        core
    }

    /// Checks a module with this body, in which `right` is [`SMALL`]'s ciphertext for `k` and `p`.
    pub fn wrapper(column: Implementation, body: &str) -> Self {
        let mut bench = Self::new(SMALL, column);
        let wrapper = format!(
            "module wrapper (input [15:0] key, plaintext, output [15:0] ciphertext);
               wire [15:0] k, p, right;
               lowmc_16_16_4_3_reference u_cipher (.key(k), .plaintext(p), .ciphertext(right));
               {body}
             endmodule\n"
        );
        let files = vec![
            bench.file("wrapper.v", wrapper),
            bench.file("reference.v", bench.reference()),
        ];
        bench.core(files, "wrapper");
        bench
    }

    /// A wrapper that passes its inputs straight in, and gives this expression as its output.
    pub fn giving(column: Implementation, output: &str) -> Self {
        let body = format!("assign k = key, p = plaintext, ciphertext = {output};");
        Self::wrapper(column, &body)
    }

    pub fn handshake(column: Implementation, latency: u32) -> Self {
        let mut bench = Self::new(SMALL, column);
        let files = vec![
            fixture("handshake.v"),
            bench.file("reference.v", bench.reference()),
        ];
        let core = bench.core(files, "handshake");
        let ports = "key=key_i,plaintext=data_i,ciphertext=data_o,start=go_i,reset_n=rst_ni";
        core.ports = ports.parse().unwrap();
        core.parameters = vec!["WAIT=4".parse().unwrap()];
        core.ties = vec!["enable_i=1".parse().unwrap()];
        core.clock = Some(Clock::new("clk_i", latency));
        bench
    }

    pub fn edit(&mut self) -> &mut Core {
        self.options.core.as_mut().unwrap()
    }

    pub fn finding(&self) -> Finding {
        let mut report = check(&self.options).unwrap_or_else(|error| panic!("{error}"));
        report.ciphers.remove(0).results.remove(0)
    }

    #[track_caller]
    pub fn assert_error(&self, words: &str) {
        let message = check(&self.options).unwrap_err().to_string();
        assert!(message.contains(words), "{words:?} is not in: {message}");
    }
}

pub fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/equivalence/cores");
    folder.join(name)
}

/// Replaces text that occurs exactly once, so that an edit can never be lost.
#[track_caller]
pub fn replace_once(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "{old:?} must occur once");
    text.replace(old, new)
}

//! Text versions of documents, made in memory, so that they can be quoted and redacted.

mod mail;
mod office;

use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use zeroize::Zeroizing;

use super::directory::converted_ending;
use super::header::MAX_NAME_BYTES;
use super::sources::{Content, Source};
use super::{MAX_MEMBERS, Skipped, Sources};
use crate::{Error, Progress, Unit};

/// The most that is read of a document, and of the text or the XML that it unpacks to.
const MAX_BYTES: usize = 1 << 28;
const TOO_LARGE: &str = "larger than 256 MiB";
const UNREADABLE: &str = "damaged, encrypted or of another format";
/// Text versions past this total are not kept, but made again when their turn comes.
const MOST_KEPT_BYTES: usize = 1 << 24;

/// A text, or what the document is that it has none.
type Converted<T = String> = Result<T, &'static str>;

/// A text version. The header needs its length before any member is written.
pub(super) struct Version {
    ending: &'static str,
    pub(super) length: u64,
    digest: blake3::Hash,
    kept: Option<Zeroizing<String>>,
}

impl Version {
    /// The text, unless the document no longer gives the same one.
    pub(super) fn text(&self, path: &Path) -> Option<Zeroizing<String>> {
        let text = (self.kept.clone()).or_else(|| convert(path, self.ending).ok())?;
        (blake3::hash(text.as_bytes()) == self.digest).then_some(text)
    }
}

impl Sources {
    /// Adds a text version of each PDF, .docx, .odt and .eml, as the member `NAME.txt`. PDFs need
    /// Poppler's `pdftotext`. Tell the user of those [without text](Self::without_text).
    pub fn with_text(mut self, progress: &dyn Progress) -> Result<Self, Error> {
        let documents = self.document_count() as u64;
        if self.files.len() as u64 + documents > MAX_MEMBERS {
            return Err(Error::Usage(format!(
                "a sealed file is limited to {MAX_MEMBERS} members, text versions included"
            )));
        }
        progress.begin("reading text", documents, Unit::Steps);
        let taken: HashSet<_> = self.files.iter().map(|file| file.name.clone()).collect();
        let mut total = 0;
        for file in std::mem::take(&mut self.files) {
            let (name, path) = ([&file.name[..], b".txt"].concat(), file.path.clone());
            let ending = converted_ending(&file.name);
            self.files.push(file);
            let Some(ending) = ending else { continue };
            let text = if taken.contains(&name) {
                Err("beside a file that has the name of its text version")
            } else if name.len() as u64 > MAX_NAME_BYTES {
                Err("named at too great a length")
            } else {
                convert(&path, ending)
            };
            match text {
                Err(reason) => self.without_text.push(Skipped { path, reason }),
                Ok(text) => {
                    total += text.len();
                    let content = Content::Version(Box::new(Version {
                        ending,
                        length: text.len() as u64,
                        digest: blake3::hash(text.as_bytes()),
                        kept: (total <= MOST_KEPT_BYTES).then_some(text),
                    }));
                    self.files.push(Source {
                        name,
                        path,
                        content,
                    });
                }
            }
            progress.advance(1);
        }
        Ok(self)
    }

    /// How many of the files are of a kind that [`with_text`](Self::with_text) reads.
    pub fn document_count(&self) -> usize {
        let endings = self.files.iter().map(|file| converted_ending(&file.name));
        endings.flatten().count()
    }

    /// The documents that gave no text, such as scans. They are sealed all the same.
    pub fn without_text(&self) -> &[Skipped] {
        &self.without_text
    }
}

fn convert(path: &Path, ending: &str) -> Converted<Zeroizing<String>> {
    let bytes = || read(File::open(path).map_err(|_| "unreadable")?);
    let text = Zeroizing::new(match ending {
        ".pdf" => pdf(path),
        ".docx" => office::docx(&bytes()?),
        ".odt" => office::odt(&bytes()?),
        _ => mail::text(&bytes()?),
    }?);
    if text.trim().is_empty() {
        return Err("a scan, or empty");
    }
    // A stray control would make it a member that cannot be redacted.
    let is_stray = |c: char| c.is_control() && c != '\n' && c != '\t';
    let text = Zeroizing::new(text.replace("\r\n", "\n"));
    Ok(Zeroizing::new(text.replace(is_stray, " ")))
}

fn read(source: impl Read) -> Converted<Zeroizing<Vec<u8>>> {
    let mut bytes = Zeroizing::new(Vec::new());
    match source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=MAX_BYTES) => Ok(bytes),
        Ok(_) => Err(TOO_LARGE),
        Err(_) => Err("unreadable"),
    }
}

/// The path is absolute, and so cannot pass for an option.
fn pdf(path: &Path) -> Converted {
    let mut command = Command::new("pdftotext");
    command
        .args(["-enc", "UTF-8", "-nopgbrk"])
        .arg(path)
        .arg("-");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    let mut child =
        keyproof_gadgets::host::uninterrupted(|| command.stdout(Stdio::piped()).spawn()).map_err(
            |error| match error.kind() {
                ErrorKind::NotFound => {
                    "a PDF, and Poppler's pdftotext (in poppler-utils) is not installed"
                }
                _ => "a PDF, and pdftotext would not start",
            },
        )?;
    let text = child.stdout.take().map_or(Err(UNREADABLE), read);
    if text.is_err() {
        _ = child.kill();
    }
    let succeeded = child.wait().is_ok_and(|status| status.success());
    let text = String::from_utf8_lossy(&text?).into_owned();
    succeeded.then_some(text).ok_or(UNREADABLE)
}

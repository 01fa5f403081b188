use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use keyproof_ciphers::Cipher;
use keyproof_ciphers::modes::Counter;
use rand::RngCore;
use rand::rngs::OsRng;
use walkdir::WalkDir;

use super::header::{Lengths, MAX_NAME_BYTES};
use super::{Header, MAX_MEMBERS, Part, PassphraseCost, SealedFile, Secret, body, keys};
use crate::{Error, Output, Progress, Unit};

/// Something under a folder that a sealed file cannot hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    /// Where it is.
    pub path: PathBuf,
    /// What it is, such as "a symbolic link".
    pub reason: &'static str,
}

struct Source {
    name: Vec<u8>,
    path: PathBuf,
    length: u64,
}

/// The files that are to be sealed, in the order of their members.
pub struct Sources {
    files: Vec<Source>,
    skipped: Vec<Skipped>,
}

impl Sources {
    /// Lists files and folders. A member's name is its path from its argument's parent.
    ///
    /// A link that is named here is followed. One found inside a folder is skipped, so that sealing
    /// a folder never takes in a file from outside it.
    pub fn collect(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut sources = Self {
            files: Vec::new(),
            skipped: Vec::new(),
        };
        for path in paths {
            sources.add(path.as_ref())?;
        }
        let mut names = HashSet::new();
        if let Some(second) = sources.files.iter().find(|file| !names.insert(&file.name)) {
            let name = String::from_utf8_lossy(&second.name);
            return Err(Error::Usage(format!(
                "two members would both be named {name}"
            )));
        }
        if sources.files.is_empty() {
            return Err(Error::Usage("there are no files to seal".into()));
        }
        Ok(sources)
    }

    fn add(&mut self, root: &Path) -> Result<(), Error> {
        let real = root.canonicalize().map_err(Error::io(root))?;
        let top = PathBuf::from(root.file_name().or(real.file_name()).unwrap_or_default());
        for entry in WalkDir::new(&real).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(root).to_owned();
                Error::io(&path)(error.into())
            })?;
            let (path, kind) = (entry.path(), entry.file_type());
            let reason = if kind.is_file() {
                self.add_file(&top.join(path.strip_prefix(&real).unwrap_or(path)), path)?;
                continue;
            } else if kind.is_symlink() {
                "a symbolic link"
            } else if !kind.is_dir() {
                "not a plain file"
            } else if fs::read_dir(path)
                .map_err(Error::io(path))?
                .next()
                .is_none()
            {
                "an empty folder"
            } else {
                continue;
            };
            let path = entry.into_path();
            self.skipped.push(Skipped { path, reason });
        }
        Ok(())
    }

    fn add_file(&mut self, name: &Path, path: &Path) -> Result<(), Error> {
        let refuse = |why: &str| Error::Usage(format!("cannot seal {}: {why}", path.display()));
        let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
        let name = parts
            .ok_or_else(|| refuse("its name is not UTF-8"))?
            .join("/");
        if name.len() as u64 > MAX_NAME_BYTES {
            return Err(refuse(&format!(
                "a name is limited to {MAX_NAME_BYTES} bytes"
            )));
        }
        if self.files.len() as u64 == MAX_MEMBERS {
            return Err(refuse(&format!(
                "a sealed file is limited to {MAX_MEMBERS} members"
            )));
        }
        self.files.push(Source {
            name: name.into_bytes(),
            path: path.to_owned(),
            length: fs::metadata(path).map_err(Error::io(path))?.len(),
        });
        Ok(())
    }

    /// What was left out. Tell the user.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Seals the files. A passphrase needs a `cipher`; a key has its own, which must agree.
    pub fn seal(
        &self,
        secret: &Secret,
        cipher: Option<&Cipher>,
        mut output: Output,
        progress: &dyn Progress,
    ) -> Result<SealedFile, Error> {
        let cipher = match (secret, cipher) {
            (Secret::Key(key), Some(cipher)) if cipher != key.cipher() => {
                return Err(Error::Usage(format!(
                    "the key is for {}, not {cipher}",
                    key.cipher()
                )));
            }
            (Secret::Key(key), _) => key.cipher(),
            (_, cipher) => cipher.ok_or(Error::Usage("a passphrase needs a cipher".into()))?,
        };
        super::check_may_seal(cipher)?;
        let lengths = |file: &Source| Lengths {
            name: file.name.len() as u64,
            content: file.length,
        };
        let mut header = Header {
            cipher: cipher.clone(),
            salt: [0; 32],
            passphrase: matches!(secret, Secret::Passphrase(_)).then_some(PassphraseCost::STANDARD),
            members: self.files.iter().map(lengths).collect(),
            body_digest: [0; 32],
        };
        OsRng.fill_bytes(&mut header.salt);
        header.offsets()?;
        let file_key = cipher.with_key(&match secret {
            Secret::Key(key) => header.file_key_from_key(key.user_key()?),
            Secret::Passphrase(text) => {
                header.file_key_from_passphrase(PassphraseCost::STANDARD, text)?
            }
        })?;

        // Zeros hold the front's place, so that a file left by a kill does not look sealed.
        let blank_tag = vec![Default::default(); keys::tag_blocks(cipher)];
        output.append(&vec![0; SealedFile::front(&header, &blank_tag).len()])?;
        progress.begin(
            "sealing",
            self.files.iter().map(|file| file.length).sum(),
            Unit::Bytes,
        );
        let (mut hasher, mut piece) = (blake3::Hasher::new(), Vec::new());
        for (member, source) in self.files.iter().enumerate() {
            let key = cipher.with_key(&header.member_key(&file_key, member)?)?;
            let mut emit = |part, first_chunk, data: &mut Vec<u8>| {
                Counter::new(&key, header.nonce(member, part))?.encrypt(first_chunk, data);
                let (written, ()) =
                    rayon::join(|| output.append(data), || body::hash(&mut hasher, data));
                written
            };
            emit(Part::Name, 0, &mut source.name.clone())?;
            source.read_pieces(cipher, &mut piece, |first_chunk, data| {
                progress.advance(data.len() as u64);
                emit(Part::Content, first_chunk, data)
            })?;
        }
        header.body_digest = hasher.finalize().into();
        let tag = keys::encrypt_all(&file_key, &keys::tag_inputs(cipher, &header.encode()))?;
        output.rewind()?;
        output.append(&SealedFile::front(&header, &tag))?;
        let sealed = SealedFile::new(output.path(), header, tag)?;
        output.commit()?;
        Ok(sealed)
    }
}

impl Source {
    /// Hands over the content in pieces, and fails if the file changes meanwhile.
    fn read_pieces(
        &self,
        cipher: &Cipher,
        piece: &mut Vec<u8>,
        mut take: impl FnMut(u64, &mut Vec<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let failed = Error::io(&self.path);
        let changed = || {
            Error::Usage(format!(
                "{} changed while it was sealed",
                self.path.display()
            ))
        };
        let mut file = File::open(&self.path).map_err(&failed)?;
        let modified = |file: &File| file.metadata().map(|m| m.modified().ok()).map_err(&failed);
        let before = modified(&file)?;
        let size = body::piece_bytes(cipher);
        for start in (0..self.length).step_by(size as usize) {
            piece.resize(size.min(self.length - start) as usize, 0);
            file.read_exact(piece).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => changed(),
                _ => failed(error),
            })?;
            take(start / cipher.block_domain().chunk_bytes() as u64, piece)?;
        }
        match file.read(&mut [0]).map_err(&failed)? == 0 && modified(&file)? == before {
            true => Ok(()),
            false => Err(changed()),
        }
    }
}

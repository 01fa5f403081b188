//! The table of instances: which ciphers are listed, what is known of them, and which may seal.

use crate::lightweight::candidate::{Candidate, Design};
use crate::{Algorithm, Cipher};

struct Entry {
    name: &'static str,
    may_seal: bool,
    status: &'static str,
}

const fn sealing(name: &'static str, status: &'static str) -> Entry {
    Entry {
        name,
        may_seal: true,
        status,
    }
}

const fn research(name: &'static str, status: &'static str) -> Entry {
    Entry {
        name,
        may_seal: false,
        status,
    }
}

const MIMC: &str = "no full-round attack known";
const PICNIC: &str = "a Picnic set, sized for one or two plaintexts a key";
const PICNIC_4: &str = "a Picnic set that two chosen plaintexts break (ePrint 2020/1034)";
const FEW_SBOXES: &str = "few S-boxes a round, a shape attacked in ePrint 2022/019";
const COMPARISON: &str = "here to compare costs; no full-round attack known";
const UNLISTED: &str = "not a reviewed instance; its parameters may give no security";

#[rustfmt::skip]
const TABLE: &[Entry] = &[
    sealing("aes-256", "the conservative choice"),
    sealing("aes-128", "the standard, with no practical attack"),
    sealing("lowmc-256-128-63-14", "the recommended LowMC; no attack known, and no margin"),
    research("lowmc-128-128-10-20", PICNIC),
    research("lowmc-128-128-10-32", FEW_SBOXES),
    research("lowmc-129-129-43-4", PICNIC_4),
    research("speedy-5-192", "attacks stop one round short, and it is rated for only 2^64 blocks of data"),
    sealing("speedy-6-192", "attacks stop one round short"),
    sealing("speedy-7-192", "broken in theory, at 2^185 time and 2^183 data (ePrint 2025/915)"),
    sealing("mimc5-bls12-381", MIMC),
    sealing("mimc5-bn254", MIMC),
    sealing("mimc7-bn254", MIMC),
    sealing("mimc5-pallas", MIMC),
    research("gift-128", COMPARISON),
    research("simon-128-128", COMPARISON),
    research("present-80", "here to compare costs; its 80-bit key and 64-bit block are too short"),
];

pub(crate) fn expand_alias(name: &str) -> &str {
    match name {
        "lowmc" => "lowmc-256-128-63-14",
        "speedy" => "speedy-7-192",
        "mimc" => "mimc5-pallas",
        full => full,
    }
}

impl Cipher {
    /// The main instances, which `keyproof ciphers` lists first. Other LowMC and SPEEDY parameters
    /// work too, by name, as do more lightweight designs.
    pub fn listed() -> impl Iterator<Item = Self> {
        let parse = |entry: &Entry| entry.name.parse().expect("the table holds valid names");
        TABLE.iter().map(parse)
    }

    /// The instances that `keyproof ciphers` shows after the [listed](Self::listed) ones.
    #[doc(hidden)]
    pub fn further() -> impl Iterator<Item = Self> {
        let names = ["aes-192".to_owned()].into_iter();
        let names = names.chain(Candidate::ALL.map(Candidate::name));
        names.map(|name| name.parse().expect("these are valid names"))
    }

    /// Whether it is proved with VOLE when no system is chosen. The others were released with
    /// halo2 as their default, and keep it.
    #[doc(hidden)]
    pub fn defaults_to_vole(&self) -> bool {
        matches!(self.algorithm(), Algorithm::Candidate(_))
    }

    fn entry(&self) -> Option<&'static Entry> {
        TABLE.iter().find(|entry| entry.name == self.name())
    }

    /// Whether files may be sealed with it, and sealed files that name it may be read.
    pub fn may_seal(&self) -> bool {
        self.entry().is_some_and(|entry| entry.may_seal)
    }

    /// What to tell whoever uses an unlisted LowMC instance that has too few rounds for its
    /// designers' v3 formula, or a design whose pairs anyone can find a key for. A listed one has
    /// its [`status`](Self::status).
    pub fn warning(&self) -> Option<String> {
        if matches!(self.algorithm(), Algorithm::Candidate(own) if own.design == Design::TinyJambu)
        {
            return Some(format!(
                "{self} is not safe as a block cipher: for some pairs of blocks, anyone can work out a key"
            ));
        }
        let (None, Algorithm::LowMc(lowmc)) = (self.entry(), self.algorithm()) else {
            return None;
        };
        Some(format!("{self} has too few rounds: {}", lowmc.shortfall()?))
    }

    /// What the literature says of its security, in a line.
    pub fn status(&self) -> &'static str {
        if let Algorithm::Candidate(candidate) = self.algorithm() {
            return match candidate.design {
                Design::TweGift64 => {
                    "here to compare costs; a block has only 64 bits; the key's last byte holds the 4-bit tweak, and its high half is not read"
                }
                Design::Clyde128 => "here to compare costs; the key's second half is the tweak",
                Design::Skinny128 => "here to compare costs; the key is the whole tweakey",
                Design::Saturnin => "here to compare costs; 10 super-rounds, in domain 3",
                Design::TinyJambu => {
                    "here to compare costs; a part of an AEAD, and not safe as a block cipher"
                }
            };
        }
        match (self.entry(), self.name()) {
            (Some(entry), _) => entry.status,
            (None, "lowmc-192-192-10-30" | "lowmc-256-256-10-38") => PICNIC,
            (None, "lowmc-192-192-64-4" | "lowmc-255-255-85-4") => PICNIC_4,
            (None, "aes-192") => "the standard, offered for files that other tools made",
            (None, _) => UNLISTED,
        }
    }
}

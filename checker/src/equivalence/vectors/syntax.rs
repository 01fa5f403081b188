//! The notations of a vector file. No more is stored than the limits allow.

use std::fmt;

use keyproof_ciphers::{Domain, Primitive, Value};
use serde::de::{self, DeserializeOwned, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};

use super::records;

const MAX_VECTORS: usize = 250_000;
const MAX_LINES: usize = 1_000_000;
const MAX_COLUMNS: usize = 16;
const TITLES: [&str; 3] = ["key", "plaintext", "ciphertext"];

#[derive(Clone, Debug)]
pub struct Contents {
    pub cipher: Option<Primitive>,
    /// What the vectors' numbers count: `line` or `vector`.
    pub unit: &'static str,
    pub vectors: Vec<(usize, Vector)>,
}

/// The fields of every kind of vector, as they were written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(expecting = "a vector in braces")]
pub struct Vector {
    key: Option<Text>,
    plaintext: Option<Text>,
    ciphertext: Option<Text>,
    input: Option<Text>,
    output: Option<Text>,
    nonce: Option<Text>,
    ad: Option<Text>,
    tag: Option<Text>,
    message: Option<Loose>,
    digest: Option<Loose>,
    salt: Option<Loose>,
    info: Option<Loose>,
    block: Option<Loose>,
    counter: Option<Loose>,
}

/// A field that few functions read. In any other's file it may hold anything.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
enum Loose {
    Text(Text),
    Number(u32),
    Other(IgnoredAny),
}

impl Vector {
    fn text(&self, field: &str) -> Result<&str, String> {
        let loose = match field {
            "message" => &self.message,
            "digest" => &self.digest,
            "salt" => &self.salt,
            "info" => &self.info,
            "block" => &self.block,
            _ => &None,
        };
        match loose {
            Some(Loose::Text(text)) => return Ok(&text.0),
            Some(_) => return Err(format!("{field}: expected hex in quotes")),
            None => {}
        }
        let text = match field {
            "key" => &self.key,
            "plaintext" => &self.plaintext,
            "ciphertext" => &self.ciphertext,
            "input" => &self.input,
            "output" => &self.output,
            "nonce" => &self.nonce,
            "ad" => &self.ad,
            "tag" => &self.tag,
            _ => &None,
        };
        let text = text.as_ref().map(|text| &*text.0);
        text.ok_or_else(|| format!("{field}: it is missing"))
    }

    pub fn value(&self, field: &str, domain: Domain) -> Result<Value, String> {
        let value = domain.parse(self.text(field)?);
        value.map_err(|cause| format!("{field}: {cause}"))
    }

    pub fn counter(&self) -> Result<u32, String> {
        match self.counter {
            Some(Loose::Number(counter)) => Ok(counter),
            Some(_) => Err("counter: expected a number below 2^32, without quotes".into()),
            None => Err("counter: it is missing".into()),
        }
    }

    /// The same vector, for the inverse cipher.
    pub fn backwards(&self) -> Self {
        Self {
            plaintext: self.ciphertext.clone(),
            ciphertext: self.plaintext.clone(),
            ..self.clone()
        }
    }

    /// A string of bytes in hex, whose length is that of its digits alone.
    pub fn bytes(&self, field: &str) -> Result<Vec<u8>, String> {
        let digits: String = self.text(field)?.split_whitespace().collect();
        let bare = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
        hex::decode(bare.unwrap_or(&digits))
            .map_err(|_| format!("{field}: expected whole bytes in hex"))
    }
}

#[derive(Clone, Debug)]
struct Text(Box<str>);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Quoted;

        impl Visitor<'_> for Quoted {
            type Value = Text;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value written as a string, since JSON numbers get rounded,")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
                Ok(Text(text.into()))
            }
        }
        deserializer.deserialize_str(Quoted)
    }
}

#[derive(Deserialize)]
struct Document<V> {
    cipher: Option<String>,
    vectors: Option<Vec<V>>,
}

impl Contents {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim_start().starts_with(['{', '[']) {
            _ if records::starts(text) => Self::from_records(text),
            true => Self::from_json(text),
            false => Self::from_lines(text),
        }
    }

    fn from_records(text: &str) -> Result<Self, String> {
        let records = records::parse(numbered_lines(text)?, MAX_VECTORS)?;
        check_count(records.len())?;
        let vector = |(line, fields): records::Record| {
            let field = |name| fields.iter().find(|field| field.0 == name);
            let text = |name| field(name).map(|field| Text(field.1.into()));
            let vector = Vector {
                key: text("key"),
                plaintext: text("plaintext"),
                ciphertext: text("ciphertext"),
                nonce: text("nonce"),
                ad: text("ad"),
                tag: text("tag"),
                ..Vector::default()
            };
            (line, vector)
        };
        Ok(Self {
            cipher: None,
            unit: "line",
            vectors: records.into_iter().map(vector).collect(),
        })
    }

    fn from_json(text: &str) -> Result<Self, String> {
        let (name, outline) = json::<IgnoredAny>(text)?;
        let cipher = name.map(|name| name.parse::<Primitive>()).transpose();
        let cipher = cipher.map_err(|cause| cause.to_string())?;
        check_count(outline.len())?;
        Ok(Self {
            cipher,
            unit: "vector",
            vectors: (1..).zip(json(text)?.1).collect(),
        })
    }

    fn from_lines(text: &str) -> Result<Self, String> {
        let rows = numbered_lines(text)?.map(|(number, line)| (number, words(line)));
        let rows = rows.filter(|(_, words)| !words.is_empty());
        let values = rows.clone().filter(|(_, words)| heading(words).is_none());
        check_count(values.take(MAX_VECTORS + 1).count())?;

        let (mut columns, mut width) = ([0, 1, 2], TITLES.len());
        let mut vectors = Vec::new();
        for (number, words) in rows {
            if let Some(titled) = heading(&words) {
                (columns, width) = (titled, words.len());
                continue;
            }
            if words.len() != width {
                return Err(format!(
                    "line {number}: expected {width} values, with a key, a plaintext and a ciphertext"
                ));
            }
            let [key, plaintext, ciphertext] = columns.map(|i| Some(Text(words[i].into())));
            let vector = Vector {
                key,
                plaintext,
                ciphertext,
                ..Vector::default()
            };
            vectors.push((number, vector));
        }
        Ok(Self {
            cipher: None,
            unit: "line",
            vectors,
        })
    }
}

/// A lone carriage return ends a line too, or a comment would hide the vectors after it.
fn numbered_lines(text: &str) -> Result<impl Iterator<Item = (usize, &str)> + Clone, String> {
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    match lines.clone().nth(MAX_LINES) {
        Some(_) => Err(format!("a file has at most {MAX_LINES} lines")),
        None => Ok(lines),
    }
}

/// The cipher's name and the vectors, from a whole document or a bare list.
fn json<V: DeserializeOwned>(text: &str) -> Result<(Option<String>, Vec<V>), String> {
    let bad = |cause| format!("bad JSON: {cause}");
    if text.trim_start().starts_with('[') {
        return Ok((None, serde_json::from_str(text).map_err(bad)?));
    }
    let Document { cipher, vectors } = serde_json::from_str(text).map_err(bad)?;
    Ok((cipher, vectors.ok_or("it has no list of \"vectors\"")?))
}

/// A line's words before any comment.
fn words(line: &str) -> Vec<&str> {
    let content = line.split_once('#').map_or(line, |(content, _)| content);
    let words = content.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
    words
        .filter(|word| !word.is_empty())
        .take(MAX_COLUMNS + 1)
        .collect()
}

/// The columns of the key, the plaintext and the ciphertext, if this line names them.
fn heading(words: &[&str]) -> Option<[usize; 3]> {
    let column = |title| {
        words
            .iter()
            .position(|word| word.eq_ignore_ascii_case(title))
    };
    let [key, plaintext, ciphertext] = TITLES.map(column);
    (words.len() <= MAX_COLUMNS).then_some([key?, plaintext?, ciphertext?])
}

fn check_count(vectors: usize) -> Result<(), String> {
    match vectors {
        0 => Err("the file holds no vectors".into()),
        1..=MAX_VECTORS => Ok(()),
        _ => Err(format!("a file holds at most {MAX_VECTORS} vectors")),
    }
}

use std::path::Path;

use keyproof_ciphers::Primitive;
use serde_json::Value as Json;

use super::Case;
use crate::equivalence::Error;
use crate::equivalence::tool::printable;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/vectors.rs"));
const MAX_FILE_BYTES: u64 = 64 << 20;

/// Known answers for a permutation or for Ascon-AEAD128, in JSON as in `vectors/`.
#[derive(Clone, Debug)]
pub struct FunctionVectors {
    function: Primitive,
    pub(super) cases: Vec<Case>,
}

impl FunctionVectors {
    /// Reads a file if it names such a function. Any other is for
    /// [`VectorFile`](crate::equivalence::VectorFile) to read or refuse.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        if !path
            .metadata()
            .is_ok_and(|about| about.is_file() && about.len() <= MAX_FILE_BYTES)
        {
            return Ok(None);
        }
        let bytes = std::fs::read(path).map_err(Error::at(path))?;
        Self::parse(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// What the file names.
    pub fn function(&self) -> &Primitive {
        &self.function
    }

    pub(super) fn built_in(function: &Primitive) -> Result<Option<Self>, Error> {
        let path = format!("vectors/{function}.json");
        let file = BUILT_IN.iter().find(|(name, _)| *name == path);
        file.map_or(Ok(None), |(name, text)| Self::parse(Path::new(name), text))
    }

    fn parse(path: &Path, text: &str) -> Result<Option<Self>, Error> {
        let json: Json = serde_json::from_str(text).unwrap_or_default();
        let named = json["cipher"].as_str().and_then(|name| name.parse().ok());
        let Some(function) = named.filter(|named: &Primitive| named.cipher().is_none()) else {
            return Ok(None);
        };
        let refusal = |reason| Error::Vectors {
            path: path.to_owned(),
            reason,
        };
        let name = printable(&path.to_string_lossy());
        let case = |(number, vector): (usize, &Json)| {
            Case::parse(&function, format!("vector {number} of {name}"), vector)
                .map_err(|reason| refusal(format!("vector {number}: {reason}")))
        };
        let vectors = (1..).zip(json["vectors"].as_array().into_iter().flatten());
        match vectors.map(case).collect::<Result<Vec<_>, _>>()? {
            cases if cases.is_empty() => Err(refusal("the file holds no vectors".into())),
            cases => Ok(Some(Self { function, cases })),
        }
    }
}

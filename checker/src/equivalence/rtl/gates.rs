//! A core as gates, from the Verilog reader.

use std::path::Path;
use std::time::Duration;

use keyproof_gadgets::hdl::{self, Library, Request, Source};

use super::translation::Translation;
use super::{Core, verilog};
use crate::equivalence::Error;

pub struct Gates {
    pub library: Library,
    /// For VHDL, the Verilog that was read in its place.
    translation: Option<Translation>,
}

impl Gates {
    /// The inner error is the reason that a translation from VHDL cannot be trusted.
    pub fn of(core: &Core, time_limit: Duration) -> Result<Result<Self, String>, Error> {
        let read = |sources: &[Source], top, parameters| {
            let defines: Vec<_> = core
                .defines
                .iter()
                .map(|one| (&*one.name, &*one.value))
                .collect();
            let includes = core.include_folders();
            hdl::read(&Request {
                sources,
                folder: Path::new(""),
                includes: &includes,
                defines: &defines,
                top,
                parameters,
                waits_to_settle: false,
                time_limit,
            })
        };
        if !core.is_vhdl() {
            let overrides = verilog::parameter_overrides(core);
            let library = read(&core.texts()?, Some(&core.top), &overrides)?;
            return Ok(Ok(Self {
                library,
                translation: None,
            }));
        }
        let translation = match Translation::of(core, time_limit)? {
            Ok(translation) => translation,
            Err(reason) => return Ok(Err(reason)),
        };
        Ok(
            match read(std::slice::from_ref(&translation.source), None, "") {
                Ok(library) => Ok(Self {
                    library,
                    translation: Some(translation),
                }),
                Err(refusal @ (hdl::Error::Refused(_) | hdl::Error::Yosys(_))) => {
                    Err(translation.doubt(&refusal.to_string()))
                }
                Err(other) => return Err(other.into()),
            },
        )
    }

    /// If the gates are a translation, a problem with them as a reason not to trust it.
    pub fn doubt(&self, problem: &str) -> Option<String> {
        self.translation.as_ref().map(|one| one.doubt(problem))
    }
}

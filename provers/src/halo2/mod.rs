//! halo2.
use crate::claim::Instance;
use crate::proof::Window;
use crate::{Error, Progress, Statement};
#[derive(Default)]
pub(crate) struct Keys {}
pub(crate) struct Key;
fn missing() -> Error {
    Error::Usage("halo2 is not built in; pass --pk".into())
}
impl Keys {
    pub(crate) fn get(
        &self,
        _: &Statement,
        _: &dyn Progress,
    ) -> Result<std::sync::Arc<Key>, Error> {
        Err(missing())
    }
}
impl Key {
    pub(crate) fn prove(
        &self,
        _: &Instance,
        _: &[keyproof_ciphers::Value],
    ) -> Result<Vec<u8>, Error> {
        Err(missing())
    }
}
pub(crate) fn verify<'a>(
    _: &Statement,
    _: impl ExactSizeIterator<Item = (Instance, &'a Window)>,
    _: &dyn Progress,
) -> Result<bool, Error> {
    Err(missing())
}

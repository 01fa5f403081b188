//! Equivalence and soundness checks for keyproof's circuits, and for yours.
//!
//! | Question | Entry point | Command |
//! | --- | --- | --- |
//! | Are the software, the circuits and the hardware one cipher? | [`equivalence::check`] | `keyproof check` |
//! | Can a false witness satisfy this R1CS? | [`audit::audit`], [`audit::audit_file`] | `keyproof audit` |

pub mod audit;
pub mod equivalence;
#[doc(hidden)]
pub mod masking;

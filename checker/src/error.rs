//! Why the checker could not run.

use seamkit_contract::Contract;
use seamkit_world::NameError;

/// Why the checker could not run. What it finds when it does run is a [`Finding`](crate::Finding).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// A kit or a knob is unknown.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A kit does not work in the contract that was asked for.
    #[error("kit `{kit}` needs contract {needs} or a later one; check it in that, or name no contract")]
    #[non_exhaustive]
    Contract {
        /// The kit's name.
        kit: String,
        /// The lowest contract that it works in.
        needs: Contract,
    },
    /// The id of a case cannot be read.
    #[error("{id:?} is not a case: {reason}; copy the whole command from a finding")]
    #[non_exhaustive]
    Case {
        /// The id that was given.
        id: String,
        /// What is wrong with it.
        reason: String,
    },
}

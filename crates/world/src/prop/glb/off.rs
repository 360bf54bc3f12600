//! What takes the place of this folder without the `models` feature.

use std::sync::Arc;

use seamkit_contract::OwnModel;

use super::Prop;
use crate::error::AssetError;

pub(super) fn prop(model: &OwnModel) -> Result<Arc<Prop>, AssetError> {
    Err(AssetError {
        file: model.variants.first().map_or(&*model.name, |file| file.name()).into(),
        reason: "this program was built without seamkit's `models` feature; in its Cargo.toml, give seamkit \
                 `features = [\"models\"]`"
            .into(),
    })
}

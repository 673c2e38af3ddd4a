//! Plate, which softens blows and says what got through.

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Category)]
pub struct Armour;

/// Something has struck the wearer.
#[derive(Message)]
#[message(category = Armour)]
pub struct Blow {
    pub force: u32,
    pub burning: bool,
}

/// What is left of a blow, which may be nothing.
#[derive(Message, Serialize, Deserialize)]
#[message(category = Armour, save)]
pub struct DamageTaken {
    pub damage: u32,
    pub burning: bool,
}

pub struct Plate {
    pub thickness: u32,
}

#[handler]
impl OnBlow for Plate {
    fn _on_blow(&mut self, blow: &Blow, cx: &mut Context) {
        cx.broadcast(DamageTaken { damage: blow.force.saturating_sub(self.thickness), burning: blow.burning });
    }
}

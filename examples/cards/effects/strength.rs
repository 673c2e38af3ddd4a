//! Each hit deals more.

use messenger::prelude::*;

use crate::rules::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone, Default)]
pub struct Strength(pub u32);

#[handler]
impl OnGain for Strength {
    fn _on_gain(&mut self, gain: &Gain, _: &mut Context) {
        if let Gain(Status::Strength, amount) = gain {
            self.0 += amount;
        }
    }
}

#[handler]
impl OnDealing for Strength {
    fn _on_dealing(&mut self, Dealing(amount): &mut Dealing, _: &mut Context) {
        *amount += self.0;
    }
}

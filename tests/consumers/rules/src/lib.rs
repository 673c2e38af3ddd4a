//! Messages, in a crate that knows nothing of the game or its sound.

use messenger::prelude::*;

/// All that happens in the shop.
#[derive(Category)]
pub struct Shop;

/// What goes wrong there.
#[derive(Category)]
#[category(parent = Shop)]
pub struct Accidents;

/// Something was sold.
#[derive(Message, Debug)]
#[message(category = Shop)]
pub struct ItemSold {
    /// In coins.
    pub price: u32,
}

/// Something broke.
#[derive(Message)]
#[message(category = Accidents, method = on_breakage, coalesce, max_age_ms = 250)]
#[non_exhaustive]
pub enum Broken {
    /// A cup.
    Cup,
    /// This many plates.
    Plates(u32),
}

/// Asks what an item costs.
#[derive(Message)]
#[message(category = Shop, mutable)]
pub struct Quote(pub u32);

/// The stock of something has changed.
#[derive(Message)]
#[message(category = Shop, sticky)]
pub struct Stock<T: Copy, const SHELVES: usize = 1>(pub [T; SHELVES]);

/// Shares its name with a macro, which must not confuse the links in its trait's docs.
#[derive(Message)]
pub struct Default;

#[derive(Message)]
#[doc(hidden)]
pub struct Undocumented;

/// A blow, which takes this much health.
#[derive(Message)]
pub struct Hit(pub u32);

/// A listener that the docs of [`OnHit`] must list.
pub struct Orc(pub u32);

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, hit: &Hit, _: &mut Context<'_>) -> Result<(), &'static str> {
        self.0 = self.0.checked_sub(hit.0).ok_or("already dead")?;
        Ok(())
    }
}

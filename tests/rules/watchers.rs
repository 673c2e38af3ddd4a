//! A listener type, and another that watches it come and go.

use messenger::{Added, Lifecycle, OnAdded, OnRemoved, Removed};

use crate::common::*;

pub struct Enemy(pub Tracked);

pub fn enemy(name: &'static str) -> Enemy {
    Enemy(Tracked(name))
}

/// Notes lines such as `added grub`, with `?` for one that it cannot read.
pub struct Minimap;

fn name(cx: &Context, id: Id<Enemy>) -> &'static str {
    cx.get(id).map_or("?", |enemy| enemy.0.0)
}

#[handler]
impl OnAdded<Enemy> for Minimap {
    fn _on_added(&mut self, added: &Added<Enemy>, cx: &mut Context) {
        note(format!("added {}", name(cx, added.id)));
    }
}

#[handler]
impl OnRemoved<Enemy> for Minimap {
    fn _on_removed(&mut self, removed: &Removed<Enemy>, cx: &mut Context) {
        assert!(!cx.contains(removed.id));
        note(format!("removed {}", name(cx, removed.id)));
    }
}

pub fn with_minimap() -> (Messenger, Id<Minimap>) {
    let mut messenger = Messenger::new();
    let minimap = messenger.register(Minimap, Lifecycle);
    (messenger, minimap)
}

/// An enemy whose arrival is old news.
pub fn known_enemy(messenger: &mut Messenger, name: &'static str) -> Id<Enemy> {
    let id = messenger.register(enemy(name), ());
    messenger.process();
    take_log();
    id
}

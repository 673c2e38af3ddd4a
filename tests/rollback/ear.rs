//! A transient listener that writes down what it hears.

use messenger::prelude::*;
use messenger::{Added, Lifecycle, OnAdded, OnRemoved, OnRestored, OnRetracted, Removed, Restored, Retracted};

use crate::game::*;

#[derive(Message, Clone, Debug)]
#[message(transient)]
pub struct Beep(pub u32);

#[listener(transient)]
#[derive(Default)]
pub struct Ear {
    pub heard: Vec<String>,
    /// The imps that it believes there are.
    pub imps: Vec<Id<Imp>>,
}

pub fn add_ear(messenger: &mut Messenger) -> Id<Ear> {
    messenger.register(Ear::default(), (General, Lifecycle))
}

macro_rules! notes {
    ($($on:ident $method:ident $message:ty: $text:expr;)*) => {$(
        #[handler]
        impl $on for Ear {
            fn $method(&mut self, message: &$message, _: &mut Context) {
                let text: fn(&$message) -> String = $text;
                self.heard.push(text(message));
            }
        }
    )*};
}

notes! {
    OnCoin _on_coin Coin: |it| format!("coin {}", it.0);
    OnScore _on_score Score: |it| format!("score {}", it.0);
    OnBeep _on_beep Beep: |it| format!("beep {}", it.0);
    OnBorn _on_born Born: |_| "born".to_owned();
    OnRestored _on_restored Restored: |_| "restored".to_owned();
    OnRetracted _on_retracted Retracted: |it| format!("not {}", it.message().trim_start_matches("general."));
}

#[handler]
impl OnAdded<Imp> for Ear {
    fn _on_added(&mut self, added: &Added<Imp>, cx: &mut Context) {
        assert!(!self.imps.contains(&added.id));
        self.imps.push(added.id);
        self.heard.push(format!("+imp {}", cx[added.id].health));
    }
}

#[handler]
impl OnRemoved<Imp> for Ear {
    fn _on_removed(&mut self, removed: &Removed<Imp>, cx: &mut Context) {
        self.imps.remove(self.imps.iter().position(|&imp| imp == removed.id).expect("it was added"));
        self.heard.push(format!("-imp {}", cx[removed.id].health));
    }
}

//! The page in a browser, on the rules of the cards example.

#![allow(dead_code, unused_imports, reason = "only the example's narrator reads some of the rules' news")]

#[path = "../../examples/cards/cast.rs"]
mod cast;
mod common;
#[path = "../../examples/cards/effects/mod.rs"]
mod effects;
#[path = "../../examples/cards/rules/mod.rs"]
mod rules;

use messenger::prelude::*;

use common::rig::Rig;
use rules::{Begin, Deck};

#[test]
#[ignore = "needs Chromium"]
fn a_card_is_played_from_the_page_and_taken_back() {
    let mut messenger = Messenger::new();
    let fight = cast::set_up(&mut messenger, 7);
    messenger.send_to(fight, Begin);
    let louse = messenger[fight].enemies[0];
    let number = messenger.listeners().iter().find(|it| it.id == louse).unwrap().number;
    let position = messenger.first::<Deck>().unwrap().hand.iter().position(|card| card.is_attack()).unwrap();
    let before = messenger.checksum().unwrap();

    let mut rig = Rig::new(messenger, |_| {});
    let page = rig.open_page();
    rig.during(|| {
        page.pause();
        page.click("[data-tab=send]");
        page.press("#send-message", "general.play");
        page.fill("#send-json", &format!(r##"{{ "position": {position}, "enemy": "#{number}" }}"##));
        page.click("#send");
        page.wait_for("#queued", "1");
        page.click("#step");
        page.wait_for("#log [style*='--depth: 3']", "general.");
        page.click("[data-tab=listeners]");
        page.wait_for("#listeners", "'Louse'");
        page.screenshot("cards", "light");
        page.screenshot("cards", "dark");
        page.click("[data-tab=changes]");
        page.wait_for("#changes .row", "health24→");
        assert!(page.texts("#changes .row").iter().all(|row| !row.contains("owner")), "only numbers have shifted");
        page.screenshot("changes", "light");
    });
    assert!(rig.messenger[louse].health < 24 && rig.messenger.checksum().unwrap() != before);
    rig.during(|| {
        page.go_back();
        page.click("#pause");
        page.wait_for("#status", "Live");
        assert_eq!(page.errors(), [""; 0]);
    });
    assert_eq!(rig.messenger[louse].health, 24);
}

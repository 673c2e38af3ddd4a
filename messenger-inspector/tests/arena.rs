//! The page in a browser, on the arena with its menu, its controls and the tape that it records.

mod common;

use std::mem;
use std::path::Path;

use arena::Session;
use arena::rules::orders::SetPaused;
use messenger::prelude::*;

use common::rig::{FRAME, Rig};

#[test]
#[ignore = "needs Chromium"]
fn a_fight_is_watched_taken_back_and_played_again_alike() {
    let mut session = Session::new(7, Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena"))).unwrap();
    let mut messenger = mem::take(&mut session.game.messenger);
    messenger.broadcast(SetPaused(false));
    let mut rig = Rig::new(messenger, |messenger| _ = messenger.ask(arena::paint::Paint::default()));
    for _ in 0..250 {
        rig.frame();
    }
    // The warrior stands still, so the fight waits for the browser, lest it be over by then.
    rig.messenger.clock_mut(ClockId::MAIN).pause();
    let page = rig.open_page();
    rig.during(|| page.pause());
    rig.messenger.clock_mut(ClockId::MAIN).resume();
    for _ in 0..3 {
        let then = rig.messenger.clock(ClockId::MAIN).now();
        rig.during(|| page.click("#step"));
        rig.run_until(|rig| rig.messenger.clock(ClockId::MAIN).now() == then + FRAME);
    }
    let newest = rig.messenger.checksum().unwrap();
    rig.during(|| {
        page.fill("#filter", "-paint");
        page.wait_for("#listeners b", "Orc");
        page.screenshot("arena", "light");
        for (tab, selector) in
            [("waiting", "#waiting .measured"), ("times", "#times .measured"), ("changes", "#changes")]
        {
            page.click(&format!("[data-tab={tab}]"));
            page.wait_for(selector, if tab == "changes" { "orc" } else { "Orc" });
            page.screenshot(tab, "dark");
        }
        page.go_back();
    });
    assert_ne!(rig.messenger.checksum().unwrap(), newest);
    rig.during(|| {
        page.click("#step");
        page.wait_for("#status", "Paused");
        assert!(page.texts("#faults, #obstacles, #trouble").is_empty());
        assert_eq!(page.errors(), [""; 0]);
    });
    assert_eq!(rig.messenger.checksum().unwrap(), newest);
}

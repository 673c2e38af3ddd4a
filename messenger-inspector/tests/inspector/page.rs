//! The page, used as a person would use it.

use messenger::prelude::*;

use crate::common::rig::Rig;
use crate::farm::{Hen, Lay, Scarecrow, farm};

#[test]
#[ignore = "needs Chromium"]
fn markup_stays_text_faults_stand_out_and_closing_resumes_the_game() {
    const MARKUP: &str = "<img src=x><u>fox";
    let (mut rig, hen) = farm();
    rig.messenger.set_key(hen, MARKUP).unwrap();
    let page = rig.open_page();
    rig.during(|| {
        page.pause();
        page.click("[data-tab=send]");
        page.press("#send-message", "general.rename");
        page.fill("#send-json", "{}");
        page.click("#send");
        page.wait_for("#sent", "missing field name");
        page.fill("#send-json", &format!(r#"{{ "name": "{MARKUP}" }}"#));
        page.click("#send");
        page.wait_for("#queued", "1");
        page.click("#step");
        page.wait_for("#faults", MARKUP);
        page.wait_for(".faulty code", MARKUP);
        page.screenshot("send", "light");
        for (tab, selector) in [("listeners", "#listeners .key"), ("waiting", "#waiting"), ("changes", "#changes ins")]
        {
            page.click(&format!("[data-tab={tab}]"));
            page.wait_for(selector, MARKUP);
            assert!(page.texts("img, u").is_empty());
        }
        page.click("[data-message='farm.lay']");
        page.wait_for("#why", "not listening to Farm");
    });
    rig.messenger.register(Scarecrow, ());
    rig.during(|| {
        page.click("#step");
        page.wait_for("#obstacles", "Declare 1 thing");
        page.click("#obstacles summary");
        page.wait_for("#undeclared", "Scarecrow");
        page.screenshot("trouble", "dark");
        assert_eq!(page.errors(), [""; 0]);
    });
    let eggs = rig.messenger[hen].eggs;
    rig.during(move || drop(page));
    rig.fall_silent_until(|rig| rig.messenger[hen].eggs > eggs);
}

#[test]
#[ignore = "needs Chromium"]
fn it_answers_with_ten_thousand_listeners_and_a_thousand_messages_a_frame() {
    let mut messenger = Messenger::new();
    let hens: Vec<_> = (0..10_000).map(|_| messenger.register(Hen::default(), ())).collect();
    messenger.set_key(hens[9876], "needle").unwrap();
    let mut rig = Rig::new(messenger, move |it| hens[9500..].iter().for_each(|&hen| _ = it.send_to(hen, Lay)));
    let page = rig.open_page();
    rig.during(|| {
        page.wait_for("#log", "and 800 more");
        page.click("#next");
        page.wait_for("#range", "101–200 of 10,000");
        page.fill("#search", "needle");
        page.wait_for("#range", "1–1 of 1");
        page.fill("#filter", "by:needle");
        page.wait_for("#log", "needle");
        page.pause();
        page.go_back();
        assert_eq!(page.errors(), [""; 0]);
    });
}

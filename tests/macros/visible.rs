//! Tools see a handler under the names that its author gave it. `.ci/consumers` checks rustdoc.

use std::backtrace::Backtrace;

use messenger::prelude::*;

#[derive(Message)]
#[message(mutable)]
struct Hit(Vec<String>);

struct Orc;
struct Troll;

#[handler]
impl OnHit for Orc {
    fn _on_hit(&mut self, hit: &mut Hit, _: &mut Context) {
        hit.0.push(Backtrace::force_capture().to_string());
    }
}

#[handler]
impl OnHit for Troll {
    fn _on_hit(&mut self, hit: &mut Hit, _: &mut Context) -> Result<(), String> {
        hit.0.push(Backtrace::force_capture().to_string());
        Ok(())
    }
}

#[test]
fn a_backtrace_begins_in_the_handlers_own_method() {
    let mut messenger = Messenger::new();
    messenger.register(Orc, General);
    messenger.register(Troll, General);
    let traces = messenger.ask(Hit(Vec::new())).0;
    assert_eq!(traces.len(), 2);
    for (trace, listener) in traces.iter().zip(["Orc", "Troll"]) {
        let frame = trace.lines().find(|line| line.contains("visible::")).unwrap();
        assert!([listener, "OnHit", "::_on_hit"].iter().all(|name| frame.contains(name)), "{trace}");
    }
}

#[test]
fn a_category_leaves_the_name_of_its_would_be_trait_free() {
    #[derive(Category)]
    struct Fire;

    #[derive(Message)]
    #[message(category = Fire)]
    struct OnFire;

    assert_eq!(OnFire.name(), "fire.on_fire");
}

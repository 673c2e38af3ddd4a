//! A small fight, and each way of looking into it. `docs/debugging.md` quotes the output.

use std::time::Duration;

use messenger::prelude::*;

#[derive(Category)]
struct Input;

#[derive(Category)]
struct Combat;

/// The player has pressed a key.
#[derive(Message, Debug)]
#[message(category = Input)]
struct KeyHit(char);

/// A swing reaches its target.
#[derive(Message, Debug)]
#[message(category = Combat)]
struct Attack {
    strength: u32,
}

/// Someone loses health.
#[derive(Message, Debug)]
#[message(category = Combat)]
struct Damage(u32);

/// An orc has fallen.
#[derive(Message, Debug)]
#[message(category = Combat)]
struct OrcDied;

/// The game is paused or resumed.
#[derive(Message)]
#[message(sticky)]
#[expect(dead_code, reason = "forgotten on purpose, for the catalogue to find")]
struct Paused;

struct Hero {
    foe: Id<Orc>,
}

#[handler]
impl OnKeyHit for Hero {
    fn _on_key_hit(&mut self, key: &KeyHit, cx: &mut Context) {
        if key.0 == 'x' {
            cx.schedule(Attack { strength: 7 }, Timer::after(Duration::from_millis(300)).to(cx.id()));
        }
    }
}

#[handler]
impl OnAttack for Hero {
    fn _on_attack(&mut self, attack: &Attack, cx: &mut Context) {
        cx.send_to(self.foe, Damage(attack.strength));
    }
}

struct Orc {
    health: u32,
}

#[handler]
impl OnDamage for Orc {
    fn _on_damage(&mut self, damage: &Damage, cx: &mut Context) {
        self.health = self.health.saturating_sub(damage.0);
        if self.health == 0 {
            cx.enqueue(OrcDied);
            cx.remove(cx.id());
        }
    }
}

struct Score(u32);

#[handler(priority = 10)]
impl OnOrcDied for Score {
    fn _on_orc_died(&mut self, _: &OrcDied, _: &mut Context) {
        self.0 += 1;
    }
}

struct Sound;

#[handler]
impl OnOrcDied for Sound {
    fn _on_orc_died(&mut self, _: &OrcDied, _: &mut Context) {}
}

struct Banner;

#[handler]
impl OnOrcDied for Banner {
    fn _on_orc_died(&mut self, _: &OrcDied, _: &mut Context) {}
}

struct Achievements;

#[handler]
impl OnOrcDied for Achievements {
    fn _on_orc_died(&mut self, _: &OrcDied, _: &mut Context) {}
}

fn fight() -> Result<Messenger, Box<dyn std::error::Error>> {
    let mut messenger = Messenger::new();
    messenger.record(1000);
    let foe = messenger.register(Orc { health: 5 }, ());
    messenger.set_key(foe, "orc-17")?;
    let hero = messenger.register(Hero { foe }, Input);
    messenger.set_key(hero, "hero")?;
    let score = messenger.register(Score(0), Combat);
    messenger.register(Sound, ());
    let hud = messenger.group();
    messenger.set_key(hud, "hud")?;
    messenger.register_in(hud, Banner, Combat);
    messenger.set_enabled(hud, false);
    messenger.connect(Wire::on::<KeyHit>().filter(|key| key.0 == 'r').call(score, |score, _, _| score.0 = 0));

    messenger.broadcast(KeyHit('x'));
    messenger.advance(Duration::from_millis(500));
    messenger.process();
    Ok(messenger)
}

fn reports(messenger: &Messenger) -> Vec<String> {
    let (catalog, history) = (messenger::catalog(), messenger.history());
    // The messenger's own messages come last, and are the same in every program.
    let mut reports: Vec<_> = catalog.to_string().split("Lifecycle (").take(1).map(str::to_owned).collect();
    reports.extend(catalog.problems().iter().map(|problem| format!("{problem}\n")));
    reports.push(messenger.explain::<OrcDied>().to_string());
    reports.extend(history.latest::<OrcDied>().map(|death| history.causes(death).to_string()));
    reports.push(messenger.graph().to_mermaid());
    reports.push(format!("{messenger:?}\n"));
    reports
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    reports(&fight()?).iter().for_each(|report| println!("{report}"));
    Ok(())
}

// The bridge would add its own messages to the catalogue.
#[cfg(not(feature = "nats"))]
#[test]
fn the_page_quotes_what_this_prints() {
    let page = include_str!("../docs/debugging.md").replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let quoted: Vec<_> =
        blocks.filter(|&(language, _)| matches!(language, "text" | "mermaid")).map(|it| it.1).collect();
    let printed: Vec<_> = reports(&fight().unwrap()).iter().map(|report| report.replace('\\', "/")).collect();
    assert_eq!(quoted, printed);
}

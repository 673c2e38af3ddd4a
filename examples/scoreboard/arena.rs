//! The game server. Its rules know nothing of the network.

use std::error::Error;
use std::thread;
use std::time::Duration;

use messenger::Bridge;
use messenger::prelude::*;

use super::messages::{Bout, Finished, Kill, OnStart, Referee, Start};

const FIGHTERS: [&str; 3] = ["orc", "elf", "troll"];
const ROUNDS: usize = 10;
const FRAME: Duration = Duration::from_millis(16);

#[derive(Default)]
struct Rules {
    has_begun: bool,
    is_over: bool,
    kills: u32,
}

#[handler]
impl OnStart for Rules {
    fn _on_start(&mut self, _: &Start, cx: &mut Context) {
        if std::mem::replace(&mut self.has_begun, true) {
            return;
        }
        let me = cx.me::<Self>();
        cx.spawn(async move |task| {
            for round in 0..ROUNDS {
                task.sleep(Duration::from_millis(300)).await;
                task.with(me, move |rules, cx| rules.fight(round, cx)).await;
            }
            task.with(me, Rules::finish).await;
        });
    }
}

impl Rules {
    fn fight(&mut self, round: usize, cx: &mut Context) {
        let winner = round * round / 3;
        let fighter = |number: usize| FIGHTERS[number % FIGHTERS.len()].to_owned();
        self.kills += 1;
        cx.broadcast(Kill { by: fighter(winner), of: fighter(winner + 1 + round % 2) });
    }

    fn finish(&mut self, cx: &mut Context) {
        self.is_over = true;
        cx.broadcast(Finished);
    }
}

/// Plays one bout when a scoreboard asks for it, resting for `rest` after each frame. Gives the number of kills.
pub fn run(url: &str, rest: Duration) -> Result<u32, Box<dyn Error>> {
    let mut messenger = Messenger::new();
    let rules = messenger.register(Rules::default(), Referee);
    let bridge = Bridge::new(url).prefix("arena").export(Bout).import(Referee).attach(&mut messenger)?;

    println!("waiting for a scoreboard");
    while !messenger[rules].is_over {
        messenger.advance(FRAME);
        messenger.process();
        thread::sleep(rest);
    }
    messenger[bridge].close(Duration::from_secs(10))?;
    Ok(messenger[rules].kills)
}

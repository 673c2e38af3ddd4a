//! Each export plays a little, and gives the score.

#[cfg(feature = "serde")]
#[allow(dead_code, reason = "only a part is used here")]
#[path = "../../games/castle.rs"]
mod castle;
mod panics;

use std::time::Duration;

use messenger::prelude::*;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Category)]
struct Shop;

#[derive(Message, Clone)]
#[message(category = Shop)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), message(save))]
struct Sold(u32);

#[derive(Message)]
struct Tipped(u32);

#[derive(Default)]
struct Score(u32);

#[handler]
impl OnSold for Score {
    fn _on_sold(&mut self, sold: &Sold, _: &mut Context) {
        self.0 += sold.0;
    }
}

fn shop() -> (Messenger, Id<Score>) {
    let mut messenger = Messenger::new();
    let score = messenger.register(Score::default(), Shop);
    (messenger, score)
}

/// Each way of sending adds a digit of its own.
#[unsafe(no_mangle)]
extern "C" fn send_every_way() -> u32 {
    let (mut messenger, score) = shop();
    messenger.broadcast(Sold(1));
    messenger.enqueue(Sold(10));
    messenger.remote().enqueue(Sold(100)).unwrap();
    messenger.schedule(Sold(1_000), Timer::after(SECOND));
    messenger.connect(Wire::on::<Tipped>().map(|tipped| Sold(tipped.0)).to(score));
    messenger.broadcast(Tipped(10_000));
    messenger.run(|cx| {
        cx.spawn(async |task| {
            task.sleep(SECOND).await;
            task.run(|cx| cx.broadcast(Sold(100_000))).await;
        })
    });
    messenger.advance(SECOND);
    messenger.process_within(Budget::until(|| false));
    messenger[score].0
}

/// A budget of no time delivers one message, and a long one the rest.
#[unsafe(no_mangle)]
extern "C" fn process_within_seconds(seconds: u32) -> u32 {
    let (mut messenger, score) = shop();
    (0..3).for_each(|_| messenger.enqueue(Sold(1)));
    messenger.process_within(SECOND * seconds);
    messenger[score].0
}

#[unsafe(no_mangle)]
extern "C" fn subscribe_by_hand() -> u32 {
    let mut messenger = Messenger::new();
    let score = messenger.register(Score::default(), ());
    messenger.subscribe::<Sold, _>(score);
    messenger.broadcast(Sold(5));
    messenger[score].0
}

#[cfg(feature = "serde")]
#[unsafe(no_mangle)]
extern "C" fn save_and_restore() -> u32 {
    let (mut today, _) = shop();
    today.schedule(Sold(7), Timer::after(SECOND));
    let (mut tomorrow, score) = shop();
    tomorrow.restore(&today.save().unwrap()).unwrap();
    tomorrow.advance(SECOND);
    tomorrow[score].0
}

/// The checksum of the saved game in `tests/games`, some seconds after it is loaded.
#[cfg(feature = "serde")]
#[unsafe(no_mangle)]
extern "C" fn checksum_of_saved_game(seconds: u32) -> u64 {
    let saved: messenger::SavedGame = postcard::from_bytes(include_bytes!("../../games/format-1.postcard")).unwrap();
    let mut messenger = castle::empty();
    messenger.load_game(&saved.without("charter")).unwrap();
    castle::play(&mut messenger, seconds);
    messenger.checksum().unwrap()
}

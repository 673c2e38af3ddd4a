//! A game in mid-fight, and a way to tell whether anything about it has changed.

use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Duration;

use messenger::prelude::*;

use crate::messages::*;

/// A wire may feed itself, and a timer repeat every nanosecond. Both are faults, which low limits make quick.
const LIMIT: usize = 40;
const FRAME: Duration = Duration::from_millis(400);

type Log = Rc<RefCell<Vec<String>>>;

pub struct Fighter(Log);

impl Fighter {
    /// Ids differ from one game to the next, so they are written as paths.
    fn note(&self, what: &dyn Debug, cx: &Context) {
        let (me, sender) = (cx.path(cx.id()), cx.sender().and_then(|sender| cx.path(sender)));
        self.0.borrow_mut().push(format!("{me:?} {what:?} {sender:?} {:?} {:?}", cx.now(), cx.age()));
    }
}

macro_rules! notes {
    ($($on:ident $method:ident $message:ty;)*) => {$(
        #[handler]
        impl $on for Fighter {
            fn $method(&mut self, message: $message, cx: &mut Context) {
                self.note(&message, cx);
            }
        }
    )*};
}

notes! {
    OnEquip _on_equip &Equip;
    OnHit _on_hit &Hit;
    OnHurt _on_hurt &mut Hurt;
    OnLoot _on_loot &Loot;
    OnOrder _on_order &Order;
    OnWeather _on_weather &Weather;
    OnSpark _on_spark &Spark;
}

#[handler]
impl OnTaunt for Fighter {
    fn _on_taunt(&mut self, taunt: &Taunt, cx: &mut Context) {
        self.note(&(cx.path(taunt.whom), taunt.backer.map(|backer| cx.path(backer))), cx);
    }
}

pub struct Game {
    pub messenger: Messenger,
    /// It owns `orc/sword`.
    pub orc: Id<Fighter>,
    log: Log,
}

impl Default for Game {
    fn default() -> Self {
        let (mut messenger, log) = (Messenger::new(), Log::default());
        messenger.set_limits(Limits::default().with_cascade(LIMIT).with_backlog(LIMIT));
        let faults = Rc::clone(&log);
        messenger.on_fault(move |fault| faults.borrow_mut().push(fault.to_string()));

        let hero = messenger.register(Fighter(Rc::clone(&log)), All);
        let orc = messenger.register(Fighter(Rc::clone(&log)), ());
        let sword = messenger.register_in(orc, Fighter(Rc::clone(&log)), ());
        for (fighter, key) in [(hero, "hero"), (orc, "orc"), (sword, "sword")] {
            messenger.set_key(fighter, key).expect("each key is valid, and used once");
        }

        let slow = messenger.add_clock("slow");
        messenger.broadcast(Weather(-3));
        messenger.schedule(Spark, Timer::after(FRAME).on(slow).owner(orc).key("spark"));
        messenger.with(sword, |_, cx| {
            cx.enqueue(Hit { damage: 7, speed: 0.1, key: 'W', note: "Aïe".to_owned() });
            cx.enqueue(Hurt { damage: 2, fatal: false });
            cx.enqueue(Taunt { whom: hero.into(), backer: Some(orc) });
            let items = vec![Item::Key, Item::Bag { inside: vec![Item::Coins(u64::MAX)] }];
            cx.enqueue(Loot { gold: u128::MAX, at: (i64::MIN, 0.5), items, prices: [("key".into(), None)].into() });
            let gear = Gear { edge: 2, order: Some(Order::March { steps: 1 }), ..Gear::default() };
            cx.enqueue(Equip { gear: Gear { spare: Some(Box::new(Equip { gear })), ..Gear::default() } });
            cx.enqueue_to(orc, Order::March { steps: 3 });
            cx.schedule(Tick, Timer::every(FRAME).times(2).key("beat"));
        });
        Self { messenger, orc, log }
    }
}

impl Game {
    /// Plays two frames, and gives all that has ever been heard, with the faults.
    pub fn play(&mut self) -> Vec<String> {
        for _ in 0..2 {
            self.messenger.process();
            self.messenger.advance(FRAME);
        }
        self.log.take()
    }

    /// What would be saved, who is connected to whom, and what happens next.
    pub fn portrait(mut self) -> String {
        let saved = self.messenger.save().expect("the game can be saved");
        format!("{saved:?}\n{:?}\n{:?}", self.messenger.graph(), self.play())
    }

    /// # Panics
    ///
    /// If this game differs from a new one.
    pub fn assert_untouched(self) {
        static UNTOUCHED: OnceLock<String> = OnceLock::new();
        assert_eq!(&self.portrait(), UNTOUCHED.get_or_init(|| Self::default().portrait()));
    }
}

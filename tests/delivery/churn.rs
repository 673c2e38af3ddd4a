//! Handlers change the listeners at random, and a plain list says who should hear next.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::iter;

use crate::common::*;

const SEEDS: u64 = 300;

/// Listeners of one type are stored together, so there are several types. It holds its place in the list.
struct Actor<const TYPE: u8>(usize);

#[handler(for(Actor<0>, Actor<1>, Actor<2>))]
impl<const TYPE: u8> OnPing for Actor<TYPE> {
    fn _on_ping(&mut self, _: &Ping, cx: &mut Context) {
        cx.with_state(|model: &mut Model, cx| {
            assert_eq!(model.audience.pop_front(), Some(self.0));
            model.meddle(cx);
        });
    }
}

#[handler(for(Actor<0>, Actor<1>, Actor<2>))]
impl<const TYPE: u8> OnWeather for Actor<TYPE> {
    fn _on_weather(&mut self, weather: &Weather, cx: &mut Context) {
        cx.with_state(|model: &mut Model, cx| {
            // Replays come once the broadcast has reached its whole audience.
            assert!(model.audience.pop_front().is_none_or(|next| next == self.0));
            assert!(model.hears_broadcasts(self.0) && model.actors[self.0].weather < weather.0);
            model.actors[self.0].weather = weather.0;
            model.meddle(cx);
        });
    }
}

struct Entry {
    id: ListenerId,
    owner: Option<usize>,
    priority: i32,
    removed: bool,
    enabled: bool,
    listening: bool,
    /// The last that it heard.
    weather: u32,
}

struct Model {
    dice: Dice,
    /// In the order of registration.
    actors: Vec<Entry>,
    /// Who has yet to hear the current message.
    audience: VecDeque<usize>,
    is_direct: bool,
}

impl Model {
    fn lineage(&self, actor: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(actor), |&actor| self.actors[actor].owner)
    }

    fn is_alive(&self, actor: usize) -> bool {
        self.lineage(actor).all(|it| !self.actors[it].removed)
    }

    fn is_awake(&self, actor: usize) -> bool {
        self.is_alive(actor) && self.lineage(actor).all(|it| self.actors[it].enabled)
    }

    fn hears_broadcasts(&self, actor: usize) -> bool {
        self.is_awake(actor) && self.actors[actor].listening
    }

    /// One of the latest actors, which may have been removed.
    fn pick(&mut self) -> usize {
        self.actors.len() - 1 - self.dice.below(self.actors.len().min(25) as u64) as usize
    }

    fn expect(&mut self, target: Option<usize>) -> &mut Self {
        let mut audience: Vec<_> = (0..self.actors.len())
            .filter(|&actor| match target {
                Some(target) => self.is_awake(actor) && self.lineage(actor).any(|it| it == target),
                None => self.hears_broadcasts(actor),
            })
            .collect();
        audience.sort_by_key(|&actor| Reverse(self.actors[actor].priority));
        (self.audience, self.is_direct) = (audience.into(), target.is_some());
        self
    }

    fn register(&mut self, cx: &mut Context) {
        let index = self.actors.len();
        let id = match self.dice.below(4) {
            0 => cx.register(Actor::<0>(index), All).into(),
            1 => cx.register(Actor::<1>(index), All).into(),
            _ => cx.register(Actor::<2>(index), All).into(),
        };
        self.actors.push(Entry {
            id,
            owner: None,
            priority: 0,
            removed: false,
            enabled: true,
            listening: true,
            weather: 0,
        });
    }

    /// Makes a few changes, to the messenger and to the list alike.
    fn meddle(&mut self, cx: &mut Context) {
        while self.dice.below(3) == 0 {
            self.change(cx);
            let stays =
                |&actor: &usize| if self.is_direct { self.is_awake(actor) } else { self.hears_broadcasts(actor) };
            self.audience = self.audience.iter().copied().filter(stays).collect();
        }
    }

    fn change(&mut self, cx: &mut Context) {
        let (actor, other, on) = (self.pick(), self.pick(), self.dice.below(3) > 0);
        let (id, is_alive) = (self.actors[actor].id, self.is_alive(actor));
        match self.dice.below(12) {
            0 => self.register(cx),
            1 => {
                assert_eq!(cx.remove(id), is_alive);
                self.actors[actor].removed = true;
            }
            2..=4 => {
                cx.set_enabled(id, on);
                self.actors[actor].enabled = on;
            }
            5..=7 => {
                let changed = if on { cx.listen(id, All) } else { cx.unlisten(id, All) };
                assert_eq!(changed, is_alive && self.actors[actor].listening != on);
                self.actors[actor].listening = on;
            }
            8 | 9 => {
                self.actors[actor].priority = self.dice.below(3) as i32 - 1;
                cx.set_priority(id, self.actors[actor].priority);
            }
            _ => {
                let is_possible = is_alive && self.is_alive(other) && self.lineage(other).all(|it| it != actor);
                assert_eq!(cx.set_owner(id, self.actors[other].id).is_ok(), is_possible);
                if is_possible {
                    self.actors[actor].owner = Some(other);
                }
            }
        }
    }
}

fn play(seed: u64) {
    let (mut messenger, mut weather) = (Messenger::new(), 0);
    let mut model = Model { dice: Dice(seed), actors: Vec::new(), audience: VecDeque::new(), is_direct: false };
    // Catching panics takes deliveries another way, which must keep the same order. A caught one still fails the test.
    messenger.catch_panics(seed.is_multiple_of(4));
    for _ in 0..60 {
        messenger.lend(&mut model).run(|cx| cx.with_state(Model::register));
        let target = model.pick();
        let id = model.actors[target].id;
        match model.dice.below(4) {
            0 => messenger.lend(model.expect(Some(target))).send_to(id, Ping(0)),
            1 => {
                weather += 1;
                messenger.lend(model.expect(None)).broadcast(Weather(weather))
            }
            _ => messenger.lend(model.expect(None)).broadcast(Ping(0)),
        };
        assert!(model.audience.is_empty(), "seed {seed}: {:?} did not hear", model.audience);
        for (index, actor) in model.actors.iter().enumerate() {
            assert_eq!(messenger.contains(actor.id), model.is_alive(index), "seed {seed}");
            assert!(!model.hears_broadcasts(index) || actor.weather == weather, "seed {seed}: a replay is missing");
        }
    }
}

#[test]
fn everyone_hears_once_and_in_order_whatever_handlers_change() {
    (0..SEEDS).for_each(play);
}

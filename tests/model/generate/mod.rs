//! Random programs.
//!
//! Faults hide where calls meet on the same few things, so each program has a theme, which favours some topics and
//! only two or three kinds of message.

mod calls;
mod phrases;
mod picks;

use std::iter::once;

use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use self::picks::*;
use crate::cast::Kind;
use crate::program::*;

const SCRIPTS: usize = 6;
const PLANS: usize = 3;

/// The weight of each topic.
#[derive(Clone, Copy)]
struct Theme {
    kinds: &'static [Kind],
    speeds: &'static [f64],
    listeners: u32,
    queue: u32,
    time: u32,
    wires: u32,
    tasks: u32,
    saving: u32,
    trouble: u32,
    /// Clocks within clocks.
    clocks: u32,
    /// Messages within handlers.
    nesting: u32,
    lifecycle: u32,
}

/// With `saves`, only the themes that save and restore.
pub fn program(saves: bool) -> impl Strategy<Value = Program> {
    use Kind::*;
    let palettes: [&[Kind]; 6] = [
        &[Hit, Stab, Pulse],
        &[Weather, Music, Hit],
        &[Move, Ping],
        &[Move, Aim, Scroll, Hit],
        &[Vote, Weather],
        &Kind::SENT,
    ];
    let weights = [
        [8, 1, 0, 0, 0, 0, 0, 0, 0, 0],
        [4, 3, 3, 0, 1, 0, 1, 0, 0, 0],
        [8, 1, 0, 1, 0, 0, 0, 0, 0, 0],
        [3, 8, 1, 1, 0, 0, 0, 0, 0, 0],
        [2, 0, 12, 0, 1, 0, 0, 0, 0, 0],
        [4, 4, 1, 6, 0, 0, 0, 0, 0, 0],
        [2, 1, 3, 0, 8, 0, 0, 0, 0, 0],
        [3, 3, 6, 0, 0, 6, 0, 0, 0, 0],
        [2, 1, 8, 0, 2, 1, 4, 0, 0, 0],
        [4, 3, 4, 2, 3, 2, 0, 0, 0, 0],
        [4, 3, 4, 2, 3, 2, 2, 0, 0, 0],
        [2, 0, 12, 0, 0, 0, 0, 3, 0, 0],
        [2, 0, 10, 0, 5, 0, 2, 3, 0, 0],
        [8, 0, 0, 0, 0, 0, 0, 0, 4, 0],
        [4, 1, 0, 6, 0, 0, 1, 0, 4, 0],
        [2, 0, 1, 0, 6, 0, 1, 0, 4, 0],
        [8, 1, 0, 2, 2, 0, 0, 0, 0, 4],
        [4, 2, 4, 2, 3, 0, 2, 2, 2, 2],
    ];
    let themes = weights.into_iter().enumerate().filter(|(_, it)| !saves || it[5] > 0).flat_map(|(row, weights)| {
        let [listeners, queue, time, wires, tasks, saving, trouble, clocks, nesting, lifecycle] = weights;
        let saving = if saves { saving } else { 0 };
        palettes.into_iter().enumerate().map(move |(column, kinds)| {
            // A fast nested clock can step over an odd deadline. The model leaves that out, so none meets a third.
            let speeds: &[f64] = match (clocks, (row + column) % 2) {
                (0, _) => &[1.0, 2.0, 0.5, 1.0 / 3.0, 0.0, -1.0],
                (_, 0) => &[1.0, 2.0, 0.5, 0.0],
                (_, _) => &[1.0, 0.5, 1.0 / 3.0, 0.0],
            };
            Theme { kinds, speeds, listeners, queue, time, wires, tasks, saving, trouble, clocks, nesting, lifecycle }
        })
    });
    Union::new(themes.map(Theme::program))
}

/// A weighted choice, in which a weight may be zero.
macro_rules! choice {
    ($($weight:expr => $strategy:expr,)*) => {
        Union::new_weighted([$(($weight, $strategy.boxed())),*].into_iter().filter(|choice| choice.0 > 0).collect())
    };
}

use choice;

impl Theme {
    fn program(self) -> impl Strategy<Value = Program> {
        // Little can be saved unless listeners have keys.
        let keyed = if self.saving > 0 { 0.85 } else { 0.1 };
        let opening = vec((self.register(), maybe(keyed, listener_key())), 0..5).prop_map(|listeners| {
            let set_key = |key| ListenerCall::SetKey(Who::Recent(0), key);
            let calls = listeners.into_iter().flat_map(|(register, key)| once(register).chain(key.map(set_key)));
            calls.map(|call| Step::Call(Call::Listeners(call))).collect::<Vec<_>>()
        });
        let scripts = vec(self.script_body(), SCRIPTS);
        let plans = vec(vec(self.task_step(), 0..5), PLANS);
        (opening, vec(self.phrase(), 0..40), scripts, plans).prop_map(|(opening, rest, scripts, plans)| Program {
            steps: opening.into_iter().chain(rest.concat()).collect(),
            scripts,
            plans,
        })
    }

    fn step(self) -> impl Strategy<Value = Step> {
        choice! {
            100 => self.call(0).prop_map(Step::Call),
            25 => (self.kind(), target()).prop_map(|(kind, target)| Step::Send(kind, target)),
            2 => target().prop_map(Step::Ask),
            4 + 3 * self.queue => maybe(0.6, 0..3_usize).prop_map(Step::Process),
            8 + 2 * (self.time + self.tasks) => (0..9_u64).prop_map(Step::Advance),
            self.time => (recent(), ticks()).prop_map(|(clock, step)| Step::AdvanceClock(clock, step)),
            15 => (who(), script()).prop_map(|(who, script)| Step::With(who, script)),
            5 => script().prop_map(Step::Run),
            2 => who().prop_map(Step::Take),
            1 => Just(Step::Clear),
            1 => Just(Step::ShrinkToFit),
            3 * self.trouble => any::<bool>().prop_map(Step::CatchPanics),
            1 => any::<bool>().prop_map(Step::Record),
            8 * self.saving => saving_step().prop_map(Step::Saving),
            1 => (who(), self.kind()).prop_map(|(who, kind)| Step::Unguarded(who, Step::Send(kind, None).into())),
            3 => (who(), self.call(0)).prop_map(|(who, call)| Step::Unguarded(who, Step::Call(call).into())),
            1 => (who(), select(vec![Step::Process(None), Step::Advance(3)])).prop_map(|(who, step)| Step::Unguarded(who, step.into())),
        }
    }
}

//! Random programs.
//!
//! Faults hide where calls meet on the same few things, so each program has a theme, which favours some topics and
//! only two or three kinds of message.

use std::iter::once;

use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use crate::cast::{Categories, Kind, Species};
use crate::program::*;

const SCRIPTS: usize = 6;
const PLANS: usize = 3;

/// The weight of each topic.
#[derive(Clone, Copy)]
struct Theme {
    kinds: &'static [Kind],
    listeners: u32,
    queue: u32,
    time: u32,
    wires: u32,
    tasks: u32,
    saving: u32,
    trouble: u32,
}

pub fn program() -> impl Strategy<Value = Program> {
    use Kind::*;
    let palettes: [&[Kind]; 5] = [&[Hit, Stab], &[Weather, Music, Hit], &[Move, Ping], &[Vote, Weather], &Kind::ALL];
    let weights = [
        [8, 1, 0, 0, 0, 0, 0],
        [4, 3, 3, 0, 1, 0, 1],
        [8, 1, 0, 1, 0, 0, 0],
        [3, 8, 1, 1, 0, 0, 0],
        [2, 0, 12, 0, 1, 0, 0],
        [4, 4, 1, 6, 0, 0, 0],
        [2, 1, 3, 0, 8, 0, 0],
        [3, 3, 6, 0, 0, 6, 0],
        [2, 1, 8, 0, 2, 1, 4],
        [4, 3, 4, 2, 3, 2, 0],
        [4, 3, 4, 2, 3, 2, 2],
    ];
    let themes = weights.into_iter().flat_map(|[listeners, queue, time, wires, tasks, saving, trouble]| {
        let saving = if cfg!(feature = "serde") { saving } else { 0 };
        palettes.map(|kinds| Theme { kinds, listeners, queue, time, wires, tasks, saving, trouble })
    });
    Union::new(themes.map(Theme::program))
}

/// A weighted choice, in which a weight may be zero.
macro_rules! choice {
    ($($weight:expr => $strategy:expr,)*) => {
        Union::new_weighted([$(($weight, $strategy.boxed())),*].into_iter().filter(|choice| choice.0 > 0).collect())
    };
}

impl Theme {
    fn program(self) -> impl Strategy<Value = Program> {
        // Little can be saved unless listeners have keys.
        let keyed = if self.saving > 0 { 0.85 } else { 0.1 };
        let opening = vec((register(), maybe(keyed, listener_key())), 0..5).prop_map(|listeners| {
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

    /// Some end with a death notice.
    fn script_body(self) -> impl Strategy<Value = Vec<Call>> {
        let notice = choice! {
            1 => self.kind().prop_map(|kind| Call::Handler(HandlerCall::FollowUp(kind, None))),
            1 => self.kind().prop_map(|kind| Call::Queue(QueueCall::Enqueue(kind, None))),
        };
        let dying = maybe(0.02 + 0.04 * f64::from(self.wires), notice);
        (vec(self.call(6), 0..5), dying).prop_map(|(mut calls, notice)| {
            calls.extend(notice.into_iter().flat_map(|it| [it, Call::Listeners(ListenerCall::Remove(Who::Me))]));
            calls
        })
    }

    /// One step, or a few that chance would seldom put together.
    fn phrase(self) -> impl Strategy<Value = Vec<Step>> {
        use SavingStep::*;
        let listeners = |call| Step::Call(Call::Listeners(call));
        choice! {
            200 => self.step().prop_map(|step| vec![step]),
            self.saving => who().prop_map(move |who| {
                vec![Step::Saving(Save), listeners(ListenerCall::Remove(who)), Step::Saving(Restore(0))]
            }),
            self.saving => (self.kind(), timer(), maybe(0.3, who())).prop_map(move |(kind, timer, copy)| {
                let (part, object) = (Who::Recent(0), Who::Recent(1));
                vec![
                    listeners(ListenerCall::SetOwner(part, object)),
                    listeners(ListenerCall::SetKey(part, "part")),
                    Step::Call(Call::Time(TimeCall::Schedule(kind, TimerSpec { owner: Owner::Is(part), ..timer }))),
                    Step::Saving(SaveOwned(object)),
                    Step::Saving(RestoreOwned(copy.unwrap_or(object), 0)),
                ]
            }),
        }
    }

    fn step(self) -> impl Strategy<Value = Step> {
        choice! {
            100 => self.call(0).prop_map(Step::Call),
            25 => (self.kind(), target()).prop_map(|(kind, target)| Step::Send(kind, target)),
            2 => Just(Step::Ask),
            4 + 3 * self.queue => maybe(0.6, 0..3_usize).prop_map(Step::Process),
            8 + 2 * (self.time + self.tasks) => (0..9_u64).prop_map(Step::Advance),
            self.time => (recent(), millis()).prop_map(|(clock, step)| Step::AdvanceClock(clock, step)),
            15 => (who(), script()).prop_map(|(who, script)| Step::With(who, script)),
            5 => script().prop_map(Step::Run),
            2 => who().prop_map(Step::Take),
            1 => Just(Step::Clear),
            3 * self.trouble => any::<bool>().prop_map(Step::CatchPanics),
            1 => any::<bool>().prop_map(Step::Record),
            8 * self.saving => saving_step().prop_map(Step::Saving),
            1 => (who(), self.kind()).prop_map(|(who, kind)| Step::Unguarded(who, Step::Send(kind, None).into())),
            1 => (who(), select(vec![Step::Process(None), Step::Advance(3)])).prop_map(|(who, step)| Step::Unguarded(who, step.into())),
        }
    }

    fn call(self, follow_ups: u32) -> impl Strategy<Value = Call> {
        // How replays count towards a cascade is not promised, so a small one never meets a sticky message.
        let is_sticky = self.kinds.iter().any(|kind| Kind::STICKY.contains(kind));
        let cascades: &[usize] = if is_sticky { &[1000] } else { &[0, 1, 3, 8, 1000] };
        let limits = (select(cascades), select(&[0, 1, 3, 1000][..]));
        choice! {
            6 * self.listeners => self.listener_call().prop_map(Call::Listeners),
            4 * self.queue => self.queue_call().prop_map(Call::Queue),
            4 * self.time => self.time_call().prop_map(Call::Time),
            4 * self.wires => self.wire().prop_map(Call::Connect),
            self.wires.min(2) => (categories(), script()).prop_map(|(categories, script)| Call::Tap(categories, script)),
            self.tasks => recent().prop_map(Call::Abort),
            self.trouble => limits.prop_map(|(cascade, backlog)| Call::SetLimits { cascade, backlog }),
            4 => self.anyone().prop_map(Call::Look),
            follow_ups / 2 => Just(Call::Survey),
            3 * follow_ups => (self.kind(), target()).prop_map(|(kind, to)| Call::Handler(HandlerCall::FollowUp(kind, to))),
            follow_ups / 2 => script().prop_map(|script| Call::Handler(HandlerCall::AskThen(script))),
            follow_ups / 2 => Just(Call::Handler(HandlerCall::Stop)),
            follow_ups / 4 => self.anyone().prop_map(|who| Call::Handler(HandlerCall::DropGuard(who))),
            4 * self.tasks => spawn().prop_map(Call::Handler),
            self.trouble * follow_ups / 2 => Just(Call::Handler(HandlerCall::Panic)),
        }
    }

    fn listener_call(self) -> impl Strategy<Value = ListenerCall> {
        use ListenerCall::*;
        choice! {
            8 => register(),
            1 => Just(Group),
            2 => (who(), categories()).prop_map(|(who, categories)| Listen(who, categories)),
            2 => (who(), categories()).prop_map(|(who, categories)| Unlisten(who, categories)),
            1 => (who(), self.kind()).prop_map(|(who, kind)| Subscribe(who, kind)),
            1 => (who(), self.kind()).prop_map(|(who, kind)| Unsubscribe(who, kind)),
            2 => (self.anyone(), -1..=2).prop_map(|(who, priority)| SetPriority(who, priority)),
            4 => (self.anyone(), any::<bool>()).prop_map(|(who, enabled)| SetEnabled(who, enabled)),
            3 => (self.anyone(), who()).prop_map(|(who, owner)| SetOwner(who, owner)),
            3 => (who(), listener_key()).prop_map(|(who, key)| SetKey(who, key)),
            4 => self.anyone().prop_map(Remove),
        }
    }

    fn queue_call(self) -> impl Strategy<Value = QueueCall> {
        use QueueCall::*;
        choice! {
            14 => (self.kind(), target()).prop_map(|(kind, target)| Enqueue(kind, target)),
            1 => self.kind().prop_map(TryEnqueue),
            3 => (self.kind(), target()).prop_map(|(kind, target)| Remote(kind, target)),
            1 => categories().prop_map(Clear),
            1 => self.kind().prop_map(Forget),
        }
    }

    fn time_call(self) -> impl Strategy<Value = TimeCall> {
        use TimeCall::*;
        let speed = select(&[1.0, 2.0, 0.5, 1.0 / 3.0, 0.0, -1.0][..]);
        choice! {
            14 => (self.kind(), timer()).prop_map(|(kind, timer)| Schedule(kind, timer)),
            2 => select(&["ui", "turns", "main"][..]).prop_map(AddClock),
            2 => (who(), recent()).prop_map(|(who, clock)| SetClock(who, clock)),
            2 => (recent(), prop::bool::weighted(0.4)).prop_map(|(clock, paused)| PauseClock(clock, paused)),
            1 => (recent(), speed).prop_map(|(clock, speed)| SetSpeed(clock, speed)),
            2 => self.selection().prop_map(Cancel),
            3 => self.selection().prop_map(Pause),
            3 => self.selection().prop_map(Resume),
            1 => self.selection().prop_map(List),
            2 => (recent(), 1..6_u64).prop_map(|(timer, span)| Reset(timer, span)),
        }
    }

    fn selection(self) -> impl Strategy<Value = Selection> {
        let many = (maybe(0.5, who()), maybe(0.25, self.kind()), maybe(0.2, key()));
        choice! {
            1 => recent().prop_map(Selection::One),
            2 => many.prop_map(|(of, kind, key)| Selection::Many { of, kind, key }),
        }
    }

    fn wire(self) -> impl Strategy<Value = WireSpec> {
        let stages = vec(select(&[Stage::Map, Stage::Filter][..]), 0..3);
        let action = choice! {
            1 => script().prop_map(Action::Run),
            1 => who().prop_map(Action::To),
            1 => (who(), script()).prop_map(|(who, script)| Action::Call(who, script)),
        };
        let options = (maybe(0.3, script()), prop::bool::weighted(0.2), -1..=1, maybe(0.3, who()));
        (self.kind(), maybe(0.6, who()), stages, action, options).prop_map(
            |(kind, source, stages, action, (post, once, priority, owner))| WireSpec {
                kind,
                source,
                stages,
                action,
                post,
                once,
                priority,
                owner,
            },
        )
    }

    fn task_step(self) -> impl Strategy<Value = TaskStep> {
        let cause = choice! {
            3 => millis().prop_map(Cause::Sleep),
            2 => Just(Cause::NextFrame),
            4 => (self.kind(), any::<bool>()).prop_map(|(kind, filtered)| Cause::Next { kind, filtered }),
            2 => recent().prop_map(Cause::Join),
        };
        choice! {
            3 => script().prop_map(TaskStep::Run),
            2 => (who(), script()).prop_map(|(who, script)| TaskStep::With(who, script)),
            7 => (vec(cause, 1..3), maybe(0.25, millis())).prop_map(|(causes, limit)| TaskStep::Await(causes, limit)),
            1 => Just(TaskStep::Yield),
        }
    }

    fn anyone(self) -> impl Strategy<Value = Who> {
        choice! {
            10 => who(),
            self.wires => recent().prop_map(Who::Wire),
        }
    }

    fn kind(self) -> impl Strategy<Value = Kind> {
        select(self.kinds)
    }
}

fn register() -> impl Strategy<Value = ListenerCall> {
    let species = select(&[Species::Orc, Species::Elf][..]);
    (maybe(0.4, who()), species, categories(), script()).prop_map(|(owner, species, categories, script)| {
        match (owner, species, categories) {
            // Only `try_register` survives the mistake of a category without a handler.
            (None, ..) | (_, Species::Elf, Categories::General) => ListenerCall::Register(species, categories, script),
            (Some(owner), ..) => ListenerCall::RegisterIn(owner, species, categories, script),
        }
    })
}

fn saving_step() -> impl Strategy<Value = SavingStep> {
    choice! {
        3 => Just(SavingStep::Save),
        2 => who().prop_map(SavingStep::SaveOwned),
        3 => (0..2_usize).prop_map(SavingStep::Restore),
        2 => (who(), 0..2_usize).prop_map(|(who, snapshot)| SavingStep::RestoreOwned(who, snapshot)),
    }
}

fn timer() -> impl Strategy<Value = TimerSpec> {
    let every = (1..6_u64, maybe(0.5, 0..4_u32), any::<bool>());
    let when = choice! {
        4 => millis().prop_map(When::After),
        1 => (0..20_u64).prop_map(When::At),
        3 => every.prop_map(|(period, times, catch_up)| When::Every { period, times, catch_up }),
    };
    let owner = choice! {
        4 => Just(Owner::Default),
        1 => Just(Owner::Nobody),
        2 => who().prop_map(Owner::Is),
    };
    (when, target(), maybe(0.3, recent()), owner, maybe(0.3, key()))
        .prop_map(|(when, target, clock, owner, key)| TimerSpec { when, target, clock, owner, key })
}

fn spawn() -> impl Strategy<Value = HandlerCall> {
    (maybe(0.3, (key(), any::<bool>())), 0..PLANS).prop_map(|(named, plan)| match named {
        Some((name, restart)) => HandlerCall::SpawnAs { name, restart, plan },
        None => HandlerCall::Spawn(plan),
    })
}

fn who() -> impl Strategy<Value = Who> {
    use Who::*;
    select(
        &[Me, Me, Me, Sender, Recent(0), Recent(1), Recent(1), Recent(2), Recent(2), Recent(3), Recent(4), Recent(7)][..],
    )
}

fn categories() -> impl Strategy<Value = Categories> {
    use Categories::*;
    select(&[All, All, All, All, Combat, Melee, Shop, General, MeleeAndShop, Nothing][..])
}

fn target() -> impl Strategy<Value = Option<Who>> {
    maybe(0.3, who())
}

fn listener_key() -> impl Strategy<Value = &'static str> {
    select(&["a", "b", "c", "a", "b", "c", "d", "a/b"][..])
}

fn key() -> impl Strategy<Value = &'static str> {
    select(&["x", "y"][..])
}

fn script() -> impl Strategy<Value = Script> {
    0..SCRIPTS
}

fn recent() -> impl Strategy<Value = Recent> {
    0..4_usize
}

fn millis() -> impl Strategy<Value = Millis> {
    0..6_u64
}

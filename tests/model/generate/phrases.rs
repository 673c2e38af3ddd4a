//! Calls that chance would seldom put together.

use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::picks::*;
use super::{Theme, choice};
use crate::cast::{Categories, Kind};
use crate::program::*;

impl Theme {
    /// Some end with a death notice, and some with timers that are lost.
    pub fn script_body(self) -> impl Strategy<Value = Vec<Call>> {
        let remove = |who| Call::Listeners(ListenerCall::Remove(who));
        let notice = choice! {
            2 => (self.kind(), target()).prop_map(|(kind, to)| Call::Handler(HandlerCall::FollowUp(kind, to))),
            1 => self.kind().prop_map(|kind| Call::Queue(QueueCall::Enqueue(kind, None))),
        };
        let keyed = || {
            (self.kind(), timer(), maybe(0.8, who())).prop_map(|(kind, timer, target)| {
                let target = target.map(|who| (who, Reach::Parts));
                Call::Time(TimeCall::Schedule(kind, TimerSpec { key: Some("x"), target, ..timer }))
            })
        };
        let ending = choice! {
            50 => Just(Vec::new()),
            self.wires => Just(vec![Call::Handler(HandlerCall::Stop)]),
            3 + 5 * self.wires => (notice, maybe(0.3, who())).prop_map(move |(notice, other)| {
                vec![notice, remove(other.unwrap_or(Who::Me))]
            }),
            self.time / 2 => (keyed(), keyed(), who()).prop_map(move |(one, next, who)| vec![one, next, remove(who)]),
        };
        (vec(self.call(6), 0..5), ending).prop_map(|(calls, ending)| [calls, ending].concat())
    }

    /// One step, or a few that chance would seldom put together.
    pub fn phrase(self) -> impl Strategy<Value = Vec<Step>> {
        use SavingStep::*;
        let listeners = |call| Step::Call(Call::Listeners(call));
        let time = |call| Step::Call(Call::Time(call));
        let enqueue = |kind| Step::Call(Call::Queue(QueueCall::Enqueue(kind, None)));
        let repeat = |kind| {
            let when = When::Every { period: 1, first: None, times: Some(6), catch_up: true };
            let timer = TimerSpec { when, target: None, clock: None, owner: Owner::Default, key: None };
            Step::Call(Call::Time(TimeCall::Schedule(kind, timer)))
        };
        let own_clock = (who(), self.kind(), timer(), self.change_of_own_clock());
        choice! {
            200 => self.step().prop_map(|step| vec![step]),
            self.queue => (select(&Kind::COALESCING[..]), self.kind()).prop_map(move |(one, other)| {
                [one, other, one].map(enqueue).into()
            }),
            self.queue / 2 => (self.kind(), ticks()).prop_map(move |(kind, frame)| {
                vec![enqueue(kind), enqueue(Kind::Ping), Step::Process(Some(1)), Step::Advance(frame)]
            }),
            self.time / 3 => (0..9_u64).prop_map(move |frame| vec![repeat(Kind::Vote), Step::Advance(frame)]),
            self.time / 3 => (self.kind(), timer(), 1..3_u64).prop_map(move |(kind, timer, span)| {
                let schedule = TimeCall::Schedule(kind, TimerSpec { when: When::After(5), ..timer });
                vec![time(schedule), Step::Advance(2), time(TimeCall::Retime(0, span))]
            }),
            self.trouble => (self.kind(), 0..4_usize).prop_map(move |(kind, backlog)| {
                vec![Step::Call(Call::SetLimits { cascade: 1000, backlog, depth: 2 }), repeat(kind), Step::Advance(5)]
            }),
            self.wires / 2 => script().prop_map(|script| vec![Step::Call(Call::Observe(Categories::All, script))]),
            self.wires / 2 => (self.wire(), who(), script()).prop_map(|(wire, who, script)| {
                vec![Step::Call(Call::Connect(WireSpec { source: Some(who), ..wire })), Step::With(who, script)]
            }),
            self.tasks / 2 => (spawn(), spawn()).prop_map(|(one, next)| {
                vec![Step::Call(Call::Handler(one)), Step::Clear, Step::Call(Call::Handler(next))]
            }),
            self.clocks => (who(), clock_name()).prop_map(move |(who, name)| {
                [TimeCall::OwnClock(who), TimeCall::AddClockIn(0, name), TimeCall::SetClock(who, 0)].map(time).into()
            }),
            6 * self.clocks => own_clock.prop_map(|(who, kind, timer, change)| {
                let timer = TimerSpec { owner: Owner::Is(who), ..timer };
                let calls = [TimeCall::Schedule(kind, timer), TimeCall::OwnClock(who)].into_iter().chain(change);
                calls.map(|call| Step::Call(Call::Time(call))).collect()
            }),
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

    fn change_of_own_clock(self) -> impl Strategy<Value = Vec<TimeCall>> {
        use TimeCall::*;
        choice! {
            3 => ticks().prop_map(|span| vec![PauseFor(0, span)]),
            3 => select(self.speeds).prop_map(|speed| vec![SetSpeed(0, speed)]),
            1 => Just(vec![RemoveClock(0)]),
            2 => (clock_name(), who()).prop_map(|(name, who)| vec![AddClockIn(0, name), SetClock(who, 0)]),
        }
    }
}

//! Random calls and steps of tasks, by a theme's weights.

use proptest::collection::vec;
use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::picks::*;
use super::{PLANS, Theme, choice};
use crate::cast::{Kind, Species};
use crate::program::*;

impl Theme {
    pub fn call(self, follow_ups: u32) -> impl Strategy<Value = Call> {
        // How replays count towards a cascade is not promised, so a small one never meets a sticky message.
        let is_sticky = self.kinds.iter().any(|kind| Kind::STICKY.contains(kind));
        let cascades: &[usize] = if is_sticky { &[1000] } else { &[0, 1, 3, 8, 1000] };
        let limits = (select(cascades), select(&[0, 1, 3, 1000][..]), select(&[0, 1, 2, 3, 64][..]));
        choice! {
            6 * self.listeners => self.listener_call().prop_map(Call::Listeners),
            4 * self.queue => self.queue_call().prop_map(Call::Queue),
            4 * self.time => self.time_call().prop_map(Call::Time),
            4 * self.wires => self.wire().prop_map(Call::Connect),
            self.wires.min(2) => (categories(), script()).prop_map(|(categories, script)| Call::Tap(categories, script)),
            self.wires.min(2) => (categories(), script()).prop_map(|(categories, script)| Call::Observe(categories, script)),
            self.tasks => recent().prop_map(Call::Abort),
            self.tasks / 2 => who().prop_map(Call::AbortTasks),
            self.nesting * (1 + follow_ups) => (self.kind(), target()).prop_map(|(kind, to)| Call::Handler(HandlerCall::Resolve(kind, to))),
            self.nesting * (1 + follow_ups / 6) => target().prop_map(|to| Call::Handler(HandlerCall::Ask(to))),
            follow_ups / 4 => Just(Call::Handler(HandlerCall::Fail)),
            self.trouble => limits.prop_map(|(cascade, backlog, depth)| Call::SetLimits { cascade, backlog, depth }),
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
            8 => self.register(),
            1 => Just(Group),
            2 => (who(), categories()).prop_map(|(who, categories)| Listen(who, categories)),
            2 => (who(), categories()).prop_map(|(who, categories)| Unlisten(who, categories)),
            1 => (who(), self.kind()).prop_map(|(who, kind)| Subscribe(who, kind)),
            1 => (who(), self.heard_kind()).prop_map(|(who, kind)| Unsubscribe(who, kind)),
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
        choice! {
            self.clocks => (recent(), clock_name()).prop_map(|(parent, name)| AddClockIn(parent, name)),
            2 * self.clocks => who().prop_map(OwnClock),
            self.clocks.min(2) => recent().prop_map(RemoveClock),
            self.clocks => (recent(), ticks()).prop_map(|(clock, span)| PauseFor(clock, span)),
            2 => (recent(), 1..6_u64).prop_map(|(timer, span)| Retime(timer, span)),
            14 => (self.kind(), timer()).prop_map(|(kind, timer)| Schedule(kind, timer)),
            2 + self.clocks => clock_name().prop_map(AddClock),
            2 => (who(), recent()).prop_map(|(who, clock)| SetClock(who, clock)),
            2 => (recent(), prop::bool::weighted(0.4)).prop_map(|(clock, paused)| PauseClock(clock, paused)),
            1 + self.clocks => (recent(), select(self.speeds)).prop_map(|(clock, speed)| SetSpeed(clock, speed)),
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

    pub fn wire(self) -> impl Strategy<Value = WireSpec> {
        let stages = vec(select(&[Stage::Map, Stage::Filter][..]), 0..3);
        let action = choice! {
            1 => script().prop_map(Action::Run),
            self.kinds.contains(&Kind::Vote).into() => script().prop_map(Action::Modify),
            1 => who().prop_map(Action::To),
            1 => (who(), script()).prop_map(|(who, script)| Action::Call(who, script)),
        };
        let options = (maybe(0.3, script()), prop::bool::weighted(0.2), -1..=1, maybe(0.3, who()));
        let parts = (self.heard_kind(), maybe(0.6, who()), stages, action, options);
        parts.prop_map(|(mut kind, source, mut stages, action, (post, once, priority, owner))| {
            if let Action::Modify(_) = action {
                kind = Kind::Vote;
                stages.fill(Stage::Filter);
            }
            WireSpec { kind, source, stages, action, post, once, priority, owner }
        })
    }

    pub fn task_step(self) -> impl Strategy<Value = TaskStep> {
        let cause = choice! {
            3 => ticks().prop_map(Cause::Sleep),
            2 => Just(Cause::NextFrame),
            4 => (self.heard_kind(), any::<bool>()).prop_map(|(kind, filtered)| Cause::Next { kind, filtered }),
            2 => recent().prop_map(Cause::Join),
        };
        let waits = (vec(cause, 1..3), maybe(0.3, script()), maybe(0.25, ticks()));
        choice! {
            3 => script().prop_map(TaskStep::Run),
            2 => (who(), script()).prop_map(|(who, script)| TaskStep::With(who, script)),
            7 => waits.prop_map(|(causes, meanwhile, limit)| TaskStep::Await { causes, meanwhile, limit }),
            self.nesting => (self.kind(), script()).prop_map(|(kind, script)| {
                TaskStep::Await { causes: vec![Cause::Next { kind, filtered: false }], meanwhile: Some(script), limit: None }
            }),
            1 => (0..PLANS).prop_map(TaskStep::SpawnChild),
            1 => Just(TaskStep::Yield),
        }
    }

    fn anyone(self) -> impl Strategy<Value = Who> {
        choice! {
            10 => who(),
            self.wires => recent().prop_map(Who::Wire),
        }
    }

    pub fn kind(self) -> impl Strategy<Value = Kind> {
        select(self.kinds)
    }

    fn heard_kind(self) -> impl Strategy<Value = Kind> {
        choice! {
            4 => self.kind(),
            self.lifecycle => select(&Kind::LIFECYCLE[..]),
        }
    }

    pub fn register(self) -> impl Strategy<Value = ListenerCall> {
        let species = choice! {
            8 => select(&[Species::Orc, Species::Elf][..]),
            self.lifecycle => Just(Species::Bard),
        };
        (maybe(0.4, who()), species, categories(), script()).prop_map(|(owner, species, categories, script)| {
            // Only `try_register` survives the mistake of a category without a handler.
            match owner.filter(|_| species.handled(categories).is_some()) {
                Some(owner) => ListenerCall::RegisterIn(owner, species, categories, script),
                None => ListenerCall::Register(species, categories, script),
            }
        })
    }
}

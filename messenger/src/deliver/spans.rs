//! Spans for `tracing`. Without that feature they compile to nothing.

#[cfg(feature = "tracing")]
mod enabled {
    use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
    use tracing::span::EnteredSpan;
    use tracing::{Level, info_span, span_enabled};

    use crate::collections::cold;
    use crate::index::Slot;
    use crate::message::MessageInfo;
    use crate::state::State;

    /// With no subscriber this is one load and one comparison.
    #[inline(always)]
    pub(crate) fn are_wanted() -> bool {
        Level::INFO <= STATIC_MAX_LEVEL
            && Level::INFO <= LevelFilter::current()
            && cold(|| span_enabled!(target: "messenger", Level::INFO))
    }

    /// Opens a span out of line, and only if a subscriber wants it.
    #[inline(always)]
    fn enter(span: impl FnOnce() -> tracing::Span) -> Option<EnteredSpan> {
        are_wanted().then(|| cold(|| span().entered()))
    }

    #[inline(always)]
    pub(crate) fn delivery(message: &'static MessageInfo) -> Option<EnteredSpan> {
        enter(|| info_span!(target: "messenger", "deliver", message = message.stable_name()))
    }

    /// One listener's turn with the current message.
    #[inline(always)]
    pub(crate) fn handler(state: &State, listener: Slot) -> Option<EnteredSpan> {
        enter(|| {
            let message = state.envelope.route.map(|route| state.routes[route].name());
            info_span!(target: "messenger", "handle", message, listener = state.type_name(listener))
        })
    }

    /// One step of a task.
    #[inline(always)]
    pub(crate) fn task(state: &State, task: Slot) -> Option<EnteredSpan> {
        enter(|| {
            let listener = state.owners.head(task).map(|owner| state.type_name(owner));
            info_span!(target: "messenger", "task", listener)
        })
    }
}

#[cfg(not(feature = "tracing"))]
mod disabled {
    use crate::index::Slot;
    use crate::message::MessageInfo;
    use crate::state::State;

    pub(crate) struct NoSpan;

    #[inline(always)]
    pub(crate) fn are_wanted() -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn delivery(_: &'static MessageInfo) -> NoSpan {
        NoSpan
    }

    #[inline(always)]
    pub(crate) fn handler(_: &State, _: Slot) -> NoSpan {
        NoSpan
    }

    #[inline(always)]
    pub(crate) fn task(_: &State, _: Slot) -> NoSpan {
        NoSpan
    }
}

#[cfg(not(feature = "tracing"))]
pub(crate) use disabled::*;
#[cfg(feature = "tracing")]
pub(crate) use enabled::*;

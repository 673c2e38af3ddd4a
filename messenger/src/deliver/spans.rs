//! Spans for `tracing`. Without that feature they compile to nothing.

#[cfg(feature = "tracing")]
mod enabled {
    use tracing::span::EnteredSpan;

    use crate::message::MessageInfo;

    #[inline(always)]
    pub(crate) fn are_wanted() -> bool {
        use tracing::Level;
        tracing::level_enabled!(Level::INFO)
            && crate::collections::cold(|| tracing::span_enabled!(target: "messenger", Level::INFO))
    }

    pub(crate) fn delivery(message: &'static MessageInfo) -> EnteredSpan {
        tracing::info_span!(target: "messenger", "deliver", message = message.stable_name()).entered()
    }

    pub(crate) fn handler(names: impl FnOnce() -> (Option<&'static str>, &'static str)) -> Option<EnteredSpan> {
        let (message, listener) = are_wanted().then(names)?;
        Some(tracing::info_span!(target: "messenger", "handle", message, listener).entered())
    }
}

#[cfg(not(feature = "tracing"))]
mod disabled {
    pub(crate) struct NoSpan;

    #[inline(always)]
    pub(crate) fn are_wanted() -> bool {
        false
    }

    pub(crate) fn delivery(_: &'static crate::message::MessageInfo) -> NoSpan {
        NoSpan
    }

    pub(crate) fn handler(_: impl FnOnce() -> (Option<&'static str>, &'static str)) -> NoSpan {
        NoSpan
    }
}

#[cfg(not(feature = "tracing"))]
pub(super) use disabled::*;
#[cfg(feature = "tracing")]
pub(super) use enabled::*;

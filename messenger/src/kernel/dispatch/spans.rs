//! Spans for `tracing`. Without that feature they compile to nothing.

#[cfg(feature = "tracing")]
mod enabled {
    use tracing::callsite::{Callsite, DefaultCallsite, Identifier};
    use tracing::field::{FieldSet, Value};
    use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
    use tracing::metadata::Kind;
    use tracing::span::EnteredSpan;
    use tracing::{Level, Metadata, Span, dispatcher};

    use crate::hints::cold;
    use crate::kernel::Kernel;
    use crate::model::index::{RouteId, Slot};

    /// The macros of `tracing` hide their call sites, and a filter must be asked about the very span that would be made.
    macro_rules! spans {
        ($($site:ident = $name:literal $fields:tt;)*) => {$(
            static $site: DefaultCallsite = {
                static METADATA: Metadata<'static> = {
                    let fields = FieldSet::new(&$fields, Identifier(&$site));
                    Metadata::new($name, "messenger", Level::INFO, None, None, None, fields, Kind::SPAN)
                };
                DefaultCallsite::new(&METADATA)
            };
        )*};
    }

    spans! {
        DELIVER = "deliver" ["message"];
        HANDLE = "handle" ["message", "listener", "line"];
        TASK = "task" ["listener"];
    }

    /// With no subscriber this is one load and one comparison.
    #[inline(always)]
    pub(crate) fn may_be_wanted() -> bool {
        Level::INFO <= STATIC_MAX_LEVEL && Level::INFO <= LevelFilter::current()
    }

    fn is_wanted(site: &'static DefaultCallsite) -> bool {
        let interest = site.interest();
        interest.is_always() || interest.is_sometimes() && dispatcher::get_default(|it| it.enabled(site.metadata()))
    }

    /// Whether a subscriber wants either span of a delivery.
    #[inline]
    pub(crate) fn are_wanted() -> bool {
        may_be_wanted() && cold(|| is_wanted(&DELIVER) || is_wanted(&HANDLE))
    }

    fn enter<const N: usize>(site: &'static DefaultCallsite, values: [&dyn Value; N]) -> EnteredSpan {
        let fields: Vec<_> = site.metadata().fields().iter().collect();
        let values: [_; N] = std::array::from_fn(|at| (&fields[at], Some(values[at])));
        Span::new(site.metadata(), &site.metadata().fields().value_set(&values)).entered()
    }

    /// Opens a span out of line, and only if a subscriber wants it.
    #[inline]
    fn if_wanted(site: &'static DefaultCallsite, enter: impl FnOnce() -> EnteredSpan) -> Option<EnteredSpan> {
        may_be_wanted().then(|| cold(|| is_wanted(site).then(enter))).flatten()
    }

    #[inline]
    pub(crate) fn delivery(kernel: &Kernel, route: RouteId) -> Option<EnteredSpan> {
        if_wanted(&DELIVER, || enter(&DELIVER, [&kernel.registry().name(route)]))
    }

    /// One listener's turn with the current message.
    #[inline]
    pub(crate) fn handler(kernel: &Kernel, listener: Slot) -> Option<EnteredSpan> {
        if_wanted(&HANDLE, || {
            let message = kernel.frame.route().map(|route| kernel.registry().name(route));
            let line = kernel.world.routing.wires.body(listener).and_then(|wire| wire.file_line());
            enter(&HANDLE, [&message, &kernel.world.type_name(listener), &line])
        })
    }

    /// One step of a task.
    #[inline]
    pub(crate) fn task(kernel: &Kernel, task: Slot) -> Option<EnteredSpan> {
        if_wanted(&TASK, || enter(&TASK, [&kernel.world.tasks.listener(task).map(|it| kernel.world.type_name(it))]))
    }
}

#[cfg(not(feature = "tracing"))]
mod disabled {
    use crate::kernel::Kernel;
    use crate::model::index::{RouteId, Slot};

    pub(crate) struct NoSpan;

    #[inline(always)]
    pub(crate) fn may_be_wanted() -> bool {
        false
    }

    #[inline]
    pub(crate) fn are_wanted() -> bool {
        false
    }

    #[inline]
    pub(crate) fn delivery(_: &Kernel, _: RouteId) -> NoSpan {
        NoSpan
    }

    #[inline]
    pub(crate) fn handler(_: &Kernel, _: Slot) -> NoSpan {
        NoSpan
    }

    #[inline]
    pub(crate) fn task(_: &Kernel, _: Slot) -> NoSpan {
        NoSpan
    }
}

#[cfg(not(feature = "tracing"))]
pub(crate) use disabled::*;
#[cfg(feature = "tracing")]
pub(crate) use enabled::*;

//! Spans for `tracing`. Without that feature they compile to nothing.

#[cfg(feature = "tracing")]
mod enabled {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use tracing::callsite::{self, Callsite, Identifier};
    use tracing::field::{FieldSet, Value};
    use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
    use tracing::metadata::Kind;
    use tracing::span::EnteredSpan;
    use tracing::subscriber::Interest;
    use tracing::{Level, Metadata, Span, dispatcher};

    use crate::hints::{cold, unlikely};
    use crate::kernel::Kernel;
    use crate::model::index::{RouteId, Slot};

    /// Where one sort of span is made. Unlike the call sites of `tracing`, it can be asked about with no call.
    struct Site {
        metadata: &'static Metadata<'static>,
        is_registered: AtomicBool,
        /// Every subscriber has said that it will never want this span.
        is_refused: AtomicBool,
    }

    impl Callsite for Site {
        fn set_interest(&self, interest: Interest) {
            self.is_refused.store(interest.is_never(), Relaxed);
        }

        fn metadata(&self) -> &Metadata<'_> {
            self.metadata
        }
    }

    /// The macros of `tracing` hide their call sites, and a filter must be asked about the very span that would be made.
    macro_rules! spans {
        ($($site:ident = $name:literal $fields:tt;)*) => {$(
            static $site: Site = {
                static METADATA: Metadata<'static> = {
                    let fields = FieldSet::new(&$fields, Identifier(&$site));
                    Metadata::new($name, "messenger", Level::INFO, None, None, None, fields, Kind::SPAN)
                };
                Site { metadata: &METADATA, is_registered: AtomicBool::new(false), is_refused: AtomicBool::new(false) }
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
    fn is_level_wanted() -> bool {
        Level::INFO <= STATIC_MAX_LEVEL && Level::INFO <= LevelFilter::current()
    }

    /// If not, no subscriber wants either span of a delivery.
    #[inline(always)]
    pub(crate) fn may_be_wanted() -> bool {
        is_level_wanted() && {
            unlikely();
            !(DELIVER.is_refused.load(Relaxed) && HANDLE.is_refused.load(Relaxed))
        }
    }

    /// Whether some subscriber wants this span, always or at times.
    fn has_takers(site: &'static Site) -> bool {
        if !site.is_registered.load(Relaxed) && !site.is_registered.swap(true, Relaxed) {
            callsite::register(site);
        }
        !site.is_refused.load(Relaxed)
    }

    /// The span must then be made. Layers' filters keep their answers for it, and would give them to the program's next event.
    fn is_enabled(site: &'static Site) -> bool {
        has_takers(site) && dispatcher::get_default(|it| it.enabled(site.metadata))
    }

    /// Whether a subscriber wants either span of a delivery, always or at times.
    #[inline]
    pub(crate) fn are_wanted() -> bool {
        may_be_wanted() && cold(|| has_takers(&DELIVER) || has_takers(&HANDLE))
    }

    fn enter<const N: usize>(site: &'static Site, values: [&dyn Value; N]) -> EnteredSpan {
        let fields: Vec<_> = site.metadata.fields().iter().collect();
        let values: [_; N] = std::array::from_fn(|at| (&fields[at], Some(values[at])));
        Span::new(site.metadata, &site.metadata.fields().value_set(&values)).entered()
    }

    /// Opens a span out of line, and only if a subscriber wants it.
    #[inline]
    fn if_wanted(site: &'static Site, enter: impl FnOnce() -> EnteredSpan) -> Option<EnteredSpan> {
        (is_level_wanted() && !site.is_refused.load(Relaxed)).then(|| cold(|| is_enabled(site).then(enter))).flatten()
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

//! Categories: the tree by which listeners choose what they hear.

use std::iter;
use std::ptr;

/// A branch in the tree of messages. Implement it with [`#[derive(Category)]`](macro@crate::Category).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a category",
    label = "not a category",
    note = "a category is a unit struct with `#[derive(Category)]`"
)]
pub trait Category: 'static {
    #[doc(hidden)]
    type __Parent: Category;
    /// The line that declares it; 0 for the root alone.
    #[doc(hidden)]
    const __LINE: u32;
    #[doc(hidden)]
    fn __info() -> &'static CategoryInfo;
}

/// The root category. Listening to it includes every other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct All;

/// The category of a message that names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct General;

impl Category for All {
    type __Parent = Self;
    const __LINE: u32 = 0;

    fn __info() -> &'static CategoryInfo {
        static INFO: CategoryInfo = CategoryInfo { type_name: "All", name: "", aliases: &[], parent: None };
        &INFO
    }
}

impl Category for General {
    type __Parent = All;
    const __LINE: u32 = line!();

    fn __info() -> &'static CategoryInfo {
        static INFO: CategoryInfo =
            CategoryInfo { type_name: "General", name: "general", aliases: &[], parent: Some(All::__info) };
        &INFO
    }
}

/// What the derive knows of a category. Each lives in a `static`, whose address is its identity.
#[derive(Debug)]
#[doc(hidden)]
pub struct CategoryInfo {
    pub type_name: &'static str,
    /// The last part of its path.
    pub name: &'static str,
    /// Earlier full paths.
    pub aliases: &'static [&'static str],
    pub parent: Option<fn() -> &'static CategoryInfo>,
}

impl CategoryInfo {
    /// This category, then its ancestors up to the root.
    pub(crate) fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |category| category.parent.map(|parent| parent()))
    }

    pub(crate) fn is_within(&'static self, other: &Self) -> bool {
        self.lineage().any(|ancestor| ptr::eq(ancestor, other))
    }

    /// The names from the root down, as in `["combat", "melee"]`.
    pub(crate) fn path(&'static self) -> Vec<&'static str> {
        let below_root = self.lineage().filter(|category| category.parent.is_some());
        let mut path: Vec<_> = below_root.map(|category| category.name).collect();
        path.reverse();
        path
    }
}

/// Going through `C` leaves the parent's bound to be checked once, in the impl.
#[must_use]
pub const fn parent_of<C: Category>() -> Option<fn() -> &'static CategoryInfo> {
    Some(C::__Parent::__info)
}

/// Whether `C` should report a loop among its parents. Only the loop's first line does, so it makes one error.
#[must_use]
pub const fn is_own_ancestor<C: Category>() -> bool {
    /// Within the compiler's default limit on nested calls.
    const DEEPEST: u32 = 120;

    // One line may declare several categories, so coming back to it counts only if the root is never reached.
    const fn loops_back<C: Category>(line: u32, depth: u32, is_back: bool) -> bool {
        let is_back = is_back || C::__LINE == line;
        C::__LINE >= line
            && if depth == DEEPEST { is_back } else { loops_back::<C::__Parent>(line, depth + 1, is_back) }
    }

    loops_back::<C::__Parent>(C::__LINE, 0, false)
}

/// One category, a tuple of them, or `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a category",
    label = "not a category",
    note = "give a unit struct with `#[derive(Category)]`, a tuple of them, `All`, or `()` for none"
)]
pub trait Categories: sealed::Listed {}

pub(crate) mod sealed {
    pub trait Listed {
        fn each(visit: &mut dyn FnMut(&'static super::CategoryInfo));
    }
}

/// A choice of categories with its type erased, so that the code that takes it is compiled once.
#[derive(Clone, Copy)]
pub(crate) struct CategorySet(fn(&mut dyn FnMut(&'static CategoryInfo)));

impl CategorySet {
    pub(crate) fn of<C: Categories>(_: C) -> Self {
        Self(C::each)
    }

    /// Whether both come from one type. It may say no where they do.
    #[inline]
    pub(crate) fn is(self, other: Self) -> bool {
        ptr::fn_addr_eq(self.0, other.0)
    }

    pub(crate) fn each(self, mut visit: impl FnMut(&'static CategoryInfo)) {
        (self.0)(&mut visit);
    }

    pub(crate) fn find(self, mut wanted: impl FnMut(&'static CategoryInfo) -> bool) -> Option<&'static CategoryInfo> {
        let mut found = None;
        self.each(|category| found = found.or_else(|| wanted(category).then_some(category)));
        found
    }

    pub(crate) fn covers(self, category: &'static CategoryInfo) -> bool {
        self.find(|named| category.is_within(named)).is_some()
    }
}

/// Categories that have been turned on and off. Unlike a list of handlers, they also cover messages not seen yet.
#[derive(Clone, Default)]
pub(crate) struct CategoryRules(Vec<(&'static CategoryInfo, bool)>);

impl CategoryRules {
    pub(crate) fn covers(&self, category: &'static CategoryInfo) -> bool {
        let nearest = |ancestor: &CategoryInfo| self.0.iter().find(|(ruled, _)| ptr::eq(*ruled, ancestor));
        category.lineage().find_map(nearest).is_some_and(|&(_, on)| on)
    }

    /// Setting these in turn gives the same rules.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static CategoryInfo, bool)> {
        self.0.iter().copied()
    }

    /// Says whether anything changed.
    pub(crate) fn set(&mut self, category: &'static CategoryInfo, on: bool) -> bool {
        let differs_below = self.0.iter().any(|&(ruled, was)| was != on && ruled.is_within(category));
        let changed = differs_below || self.covers(category) != on;
        self.0.retain(|(ruled, _)| !ruled.is_within(category));
        self.0.push((category, on));
        changed
    }
}

impl PartialEq for CategoryRules {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.iter().zip(other.iter());
        self.0.len() == other.0.len() && pairs.all(|(one, other)| ptr::eq(one.0, other.0) && one.1 == other.1)
    }
}

#[diagnostic::do_not_recommend]
impl<C: Category> Categories for C {}

impl<C: Category> sealed::Listed for C {
    fn each(visit: &mut dyn FnMut(&'static CategoryInfo)) {
        visit(C::__info());
    }
}

macro_rules! tuples {
    () => {
        #[diagnostic::do_not_recommend]
        impl Categories for () {}

        impl sealed::Listed for () {
            fn each(_: &mut dyn FnMut(&'static CategoryInfo)) {}
        }
    };
    ($first:ident $($rest:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$first: Categories, $($rest: Categories),*> Categories for ($first, $($rest),*) {}

        impl<$first: Categories, $($rest: Categories),*> sealed::Listed for ($first, $($rest),*) {
            fn each(visit: &mut dyn FnMut(&'static CategoryInfo)) {
                $first::each(visit);
                $($rest::each(visit);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

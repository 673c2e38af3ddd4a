//! What a loaded listener hears, where its type's handlers may have changed since it was saved.

use std::rc::Rc;

use super::find;
use crate::kernel::handler::HandlerSpec;
use crate::kernel::image::Hearing;
use crate::kernel::{Interest, Kernel};
use crate::model::category::{CategoryInfo, CategoryRules};
use crate::save::game::format::{Game, Setup};
use crate::save::game::reference::arguments_of;
use crate::save::inventory::ListenerType;
use crate::save::problems::Problems;
use crate::save::types::earlier_names;

pub(super) fn check(
    setup: &Setup,
    game: &Game,
    kernel: &mut Kernel,
    problems: &mut Problems,
) -> Option<(&'static ListenerType, Rc<Hearing>)> {
    let of = find(ListenerType::names(), &setup.listener, game, problems)?;
    let (kind, registry) = ((of.introduce)(kernel), kernel.registry());
    let bindings = registry.bindings_of(kind).iter().map(|&binding| registry.binding(binding));
    let handlers: Vec<_> = bindings.filter(|binding| binding.is_registered).map(|binding| &binding.spec).collect();
    let category_of = |handler: &HandlerSpec| (handler.message.info.category)();
    let known: Vec<_> = handlers.iter().flat_map(|it| category_of(it).lineage()).map(|it| (it, paths_of(it))).collect();
    let (mut rules, mut lost) = (CategoryRules::default(), None);
    for (path, on) in &setup.categories {
        match known.iter().find(|(_, paths)| paths[0] == *path).or_else(|| known.iter().find(|it| it.1.contains(path)))
        {
            Some(&(category, _)) => drop(rules.set(category, *on)),
            None => lost = lost.or(on.then_some(path)),
        }
    }
    let interest = |handler: &&HandlerSpec| {
        let (info, arguments) = (handler.message.info, arguments_of(handler));
        let names = [info.stable_name().to_owned()].into_iter().chain(earlier_names(info));
        let saved = names.map(|name| name + &arguments).find_map(|name| setup.handlers.iter().find(|it| it.0 == name));
        let is_covered = rules.covers(category_of(handler));
        if let (None, false, Some(lost)) = (saved, is_covered, lost) {
            let reason = format!(
                "it listened to the category `{lost}`, in which it now has no handler, so it is not known whether it should \
                 hear `{}`; if the category was renamed, give it that path as an `alias`",
                info.stable_name()
            );
            problems.invalid(format_args!("`{}`", setup.listener), reason);
        }
        let new = if is_covered { Interest::Listening } else { Interest::None };
        (handler.message.route, saved.map_or(new, |&(_, hears)| hears.into()))
    };
    let interests = handlers.iter().map(interest).collect();
    let categories = kernel.routing().is_saved_kind(kind).then(|| Rc::new(rules));
    Some((of, Rc::new(Hearing { interests, categories, manual: Vec::new() })))
}

/// A category's present path, and then its earlier ones.
fn paths_of(category: &'static CategoryInfo) -> Vec<String> {
    let (mut paths, mut below) = (vec![category.path().join(".")], String::new());
    for ancestor in category.lineage() {
        paths.extend(ancestor.aliases.iter().map(|alias| format!("{alias}{below}")));
        below = format!(".{}{below}", ancestor.name);
    }
    paths
}

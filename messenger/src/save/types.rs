//! The program's `save` messages, by stable name.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{RestoreProblem, SaveError, declared_at};
use super::version::FIRST_VERSION;
use crate::collections::Table;
use crate::model::index::RouteId;
use crate::model::message::{Message, MessageInfo, MessageType};

/// What `#[message(save)]` needs of a type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is a `save` message, so it needs serde's two traits",
    label = "cannot be saved",
    note = "add `#[derive(serde::Serialize, serde::Deserialize)]`"
)]
pub trait Saveable: Message + Serialize + DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<M: Message + Serialize + DeserializeOwned> Saveable for M {}

/// One `save` message.
pub(crate) struct SavedType {
    pub(crate) message: MessageType,
    /// The calls that need its type: one set for each feature that names messages.
    pub(crate) calls: Vec<Box<dyn Any + Send + Sync>>,
}

impl SavedType {
    pub(crate) fn calls<T: Any>(&self) -> &T {
        self.calls.iter().find_map(|calls| calls.downcast_ref()).expect("every feature has added its calls")
    }

    pub(crate) fn name(&self) -> &'static str {
        self.message.info.stable_name()
    }
}

/// Lists a `save` message in the program's inventory.
#[derive(Debug)]
pub struct DeclaredSave(pub(crate) fn() -> SavedType);

inventory::collect!(DeclaredSave);

/// Why a name gives no message.
pub(crate) enum NameError {
    Unknown,
    /// Several types claim it.
    Ambiguous(Vec<&'static MessageInfo>),
}

impl NameError {
    pub(crate) fn problem(self, name: &str) -> RestoreProblem {
        let Self::Ambiguous(types) = self else { return RestoreProblem::UnknownMessage { name: name.to_owned() } };
        let types: Vec<_> = types.into_iter().map(declared_at).collect();
        RestoreProblem::Invalid {
            entry: "state".to_owned(),
            reason: format!("the message `{name}` could be {}", types.join(" or ")),
        }
    }
}

/// Every `save` message, sorted by stable name and then by where it is declared.
pub(crate) fn all() -> &'static [SavedType] {
    static ALL: OnceLock<Vec<SavedType>> = OnceLock::new();
    ALL.get_or_init(|| {
        let mut all: Vec<_> = inventory::iter::<DeclaredSave>().map(|declared| (declared.0)()).collect();
        all.sort_by_key(|saved| (saved.name(), saved.message.info.file, saved.message.info.line));
        all
    })
}

pub(crate) fn by_route(route: RouteId) -> Option<&'static SavedType> {
    static BY_ROUTE: OnceLock<Table<RouteId, Option<&'static SavedType>>> = OnceLock::new();
    let by_route = BY_ROUTE.get_or_init(|| {
        let mut by_route = Table::default();
        all().iter().for_each(|saved| *by_route.entry(saved.message.route) = Some(saved));
        by_route
    });
    by_route.find(route).copied()
}

/// Fails if a load could not tell which message this stable name means.
pub(crate) fn check_name(name: &'static str) -> Result<(), SaveError> {
    match (reused(name), by_name(name)) {
        (Some([present, earlier]), _) => {
            Err(SaveError::ReusedName { name, present: declared_at(present), earlier: declared_at(earlier) })
        }
        (_, Err(NameError::Ambiguous(types))) => {
            Err(SaveError::SameName { name, types: types.into_iter().map(declared_at).collect() })
        }
        _ => Ok(()),
    }
}

/// The message with this stable name or, failing that, this earlier name.
pub(crate) fn by_name(name: &str) -> Result<&'static SavedType, NameError> {
    static NAMES: OnceLock<BTreeMap<String, Vec<&'static SavedType>>> = OnceLock::new();
    let names = NAMES.get_or_init(|| {
        let (mut present, mut earlier) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for saved in all() {
            present.entry(saved.name().to_owned()).or_default().push(saved);
            earlier_names(saved.message.info).for_each(|name| earlier.entry(name).or_default().push(saved));
        }
        earlier.append(&mut present);
        earlier
    });
    match names.get(name).map(Vec::as_slice) {
        Some(&[saved]) => Ok(saved),
        Some(several) => Err(NameError::Ambiguous(several.iter().map(|saved| saved.message.info).collect())),
        None => Err(NameError::Unknown),
    }
}

/// The message that has this stable name and another that once had it, if there are both.
pub(super) fn reused(name: &str) -> Option<[&'static MessageInfo; 2]> {
    static REUSED: OnceLock<BTreeMap<String, [&'static MessageInfo; 2]>> = OnceLock::new();
    let reused = REUSED.get_or_init(|| {
        let mut reused = BTreeMap::new();
        for earlier in all() {
            for name in earlier_names(earlier.message.info).filter(|name| name != earlier.name()) {
                if let Ok(at) = all().binary_search_by(|saved| saved.name().cmp(&name)) {
                    reused.insert(name, [all()[at].message.info, earlier.message.info]);
                }
            }
        }
        reused
    });
    reused.get(name).copied()
}

/// The message that a snapshot of this format means by a name. Only in format 1 does a present name win over an alias.
pub(super) fn in_snapshot(name: &str, version: u32) -> Result<&'static SavedType, NameError> {
    match reused(name) {
        Some(both) if version != FIRST_VERSION => Err(NameError::Ambiguous(both.into())),
        _ => by_name(name),
    }
}

/// A message's own aliases, and its name under each earlier path of each category above it.
pub(crate) fn earlier_names(message: &'static MessageInfo) -> impl Iterator<Item = String> {
    let mut names: Vec<String> = message.aliases.iter().map(|&alias| alias.to_owned()).collect();
    let mut below = message.name.to_owned();
    for category in (message.category)().lineage() {
        names.extend(category.aliases.iter().map(|alias| format!("{alias}.{below}")));
        below = format!("{}.{below}", category.name);
    }
    names.sort_unstable();
    names.dedup();
    names.into_iter()
}

/// The first set of types that share a stable name, if any do.
pub(crate) fn same_name() -> Option<&'static [SavedType]> {
    static CLASH: OnceLock<Option<&'static [SavedType]>> = OnceLock::new();
    *CLASH.get_or_init(|| all().chunk_by(|one, next| one.name() == next.name()).find(|same| same.len() > 1))
}

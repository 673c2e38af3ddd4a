//! Names as people read them in errors and reports.

/// Drops the module paths from a type's name: `game::Pool<game::orc::Orc>` becomes `Pool<Orc>`.
pub(crate) fn short_type_name(name: &str) -> String {
    name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', ' ', '&'])
        .filter_map(|path| path.rsplit(':').next())
        .collect()
}

/// Writes names in backticks, with commas between them.
pub(crate) fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    quoted.join(", ")
}

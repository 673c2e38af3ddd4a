//! The catalogue as a Markdown page, in which users' text stays text.

use super::entry::CatalogEntry;
use crate::inspect::text::{is_inside_word, joined, one_line};

const TABLE_HEAD: &str = "\
| Stable name | Type | Summary | Fields | Options | Handled by | Declared at |
|---|---|---|---|---|---|---|
";

pub(super) fn page<'a>(categories: impl Iterator<Item = &'a [CatalogEntry]>) -> String {
    let mut page = "# Messages\n".to_owned();
    for messages in categories {
        page += &format!("\n## {}\n\n{TABLE_HEAD}", text(&messages[0].heading()));
        page.extend(messages.iter().map(row));
    }
    page
}

fn row(message: &CatalogEntry) -> String {
    let list = |items: &[String]| joined(items.iter().map(|item| code(item)));
    let cells = [
        code(message.name),
        code(message.type_name),
        text(message.summary),
        list(&message.written_fields()),
        list(&message.written_options()),
        list(&message.handlers),
        code(&message.place()),
    ];
    format!("| {} |\n", cells.join(" | "))
}

/// A code span, unless the text could end that or its cell.
fn code(source: &str) -> String {
    if source.contains(['`', '|']) { text(source) } else { format!("`{}`", one_line(source)) }
}

fn text(source: &str) -> String {
    let line = one_line(source);
    let mut escaped = String::with_capacity(line.len());
    for (at, letter) in line.char_indices() {
        if "\\`*[]<>|&~$#".contains(letter) || letter == '_' && !is_inside_word(&line, at) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

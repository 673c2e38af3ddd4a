//! The top of a file: its syntax, its format and its list of wires.

use std::collections::BTreeSet;

use toml::de::{DeTable, DeValue, Error};

use super::table::{Item, Reader};
use super::wire::Draft;

/// The newest format that this version reads.
const FORMAT: u64 = 1;

impl Reader<'_> {
    pub(super) fn document(&mut self) -> Vec<Draft> {
        let (document, errors) = DeTable::parse_recoverable(self.text);
        let document = document.get_ref();
        // Nothing else about a newer file can be judged, and after bad syntax the rest is guesswork.
        if self.is_newer(document.get("format")) || !self.is_well_formed(document, &errors) {
            return Vec::new();
        }
        let [_, wires] = self.keys(document, ["format", "wire"]);
        let wanted = "tables, each under `[[wire]]` with two pairs of brackets";
        let wires = wires.and_then(|wires| wires.get_ref().as_array().or_else(|| self.expected("wire", wires, wanted)));
        let (mut line, mut counted) = (1, 0);
        let read_one = |wire: &Item<'_>| {
            let table = wire.get_ref().as_table().or_else(|| self.expected("wire", wire, wanted))?;
            let start = wire.span().start;
            line += self.text[counted..start].matches('\n').count();
            counted = start;
            Some(self.wire(table, start, line))
        };
        wires.into_iter().flatten().filter_map(read_one).collect()
    }

    fn is_newer(&mut self, format: Option<&Item<'_>>) -> bool {
        let Some(item) = format else { return false };
        let (format, at) = (self.whole::<u64>("format", item), item.span().start);
        match format {
            None | Some(1..=FORMAT) => {}
            Some(0) => self.mistakes.add(at, "the first format is 1"),
            Some(newer) => self
                .mistakes
                .add(at, format!("format {newer} is newer than this program, which reads up to format {FORMAT}")),
        }
        format > Some(FORMAT)
    }

    /// Notes the first error of syntax on each line; the others there follow from it.
    fn is_well_formed(&mut self, document: &DeTable<'_>, errors: &[Error]) -> bool {
        let mut excused = BTreeSet::new();
        if !errors.is_empty() {
            self.find_accented_keys(document, &mut excused);
        }
        let mut errors: Vec<_> = errors.iter().map(|error| (error.span().map_or(0, |it| it.start), error)).collect();
        errors.retain(|(at, _)| !excused.contains(at));
        errors.sort_by_key(|&(at, _)| at);
        let (file, mut next_line) = (self.text.as_bytes(), 0);
        for &(at, error) in &errors {
            if at >= next_line {
                let rest_of_line = file.iter().skip(at).take_while(|&&byte| byte != b'\n').count();
                next_line = at + rest_of_line + 1;
                self.mistakes.add(at, format!("this is not TOML: {}", error.message()));
            }
        }
        errors.is_empty()
    }

    /// TOML wants a key such as `größe` in quotes, but reads it all the same. Gathers the offsets inside such keys.
    fn find_accented_keys(&self, table: &DeTable<'_>, offsets: &mut BTreeSet<usize>) {
        for (key, item) in table {
            let written = self.text.get(key.span()).unwrap_or_default();
            if written.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '-')) {
                offsets.extend(key.span().filter(|&at| !self.text.as_bytes()[at].is_ascii()));
            }
            let items = item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| items);
            for inner in items.iter().map(Item::get_ref).filter_map(DeValue::as_table) {
                self.find_accented_keys(inner, offsets);
            }
        }
    }
}

//! Taking keys and values out of TOML, with a mistake noted for each that is unknown or of the wrong type.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::wiring::mistakes::{Mistakes, nearest, shown};

pub(super) type Item<'a> = Spanned<DeValue<'a>>;

/// Whatever gives `None` has noted why, so reading goes on and one mistake is reported once.
pub(super) struct Reader<'a> {
    pub(super) text: &'a str,
    pub(super) mistakes: Mistakes,
}

impl Reader<'_> {
    /// The values of the `known` keys, in that order.
    pub(super) fn keys<'t, const N: usize>(
        &mut self,
        table: &'t DeTable<'t>,
        known: [&str; N],
    ) -> [Option<&'t Item<'t>>; N] {
        for key in table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
            let name = key.get_ref();
            self.mistakes.add(key.span().start, format!("unknown key `{}`; {}", shown(name), nearest(name, known)));
        }
        known.map(|key| table.get(key))
    }

    pub(super) fn expected<T>(&mut self, key: &str, item: &Item<'_>, wanted: &str) -> Option<T> {
        let found = match item.get_ref() {
            DeValue::String(_) => "text in quotes",
            DeValue::Integer(_) => "a whole number",
            DeValue::Float(_) => "a number with a fraction",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a date or time",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.mistakes.refuse(item.span().start, format!("`{key}` takes {wanted}, not {found}"))
    }

    pub(super) fn string<'t>(&mut self, key: &str, item: &'t Item<'t>, wanted: &str) -> Option<Spanned<&'t str>> {
        let text = item.get_ref().as_str().or_else(|| self.expected(key, item, wanted))?;
        Some(Spanned::new(item.span(), text))
    }

    pub(super) fn boolean(&mut self, key: &str, item: &Item<'_>) -> Option<bool> {
        item.get_ref().as_bool().or_else(|| self.expected(key, item, "`true` or `false`"))
    }

    pub(super) fn whole<T: TryFrom<i128>>(&mut self, key: &str, item: &Item<'_>) -> Option<T> {
        let digits = item.get_ref().as_integer().or_else(|| self.expected(key, item, "a whole number"))?;
        let number = i128::from_str_radix(digits.as_str(), digits.radix()).ok().and_then(|it| it.try_into().ok());
        number.or_else(|| self.mistakes.refuse(item.span().start, format!("this number is out of range for `{key}`")))
    }
}

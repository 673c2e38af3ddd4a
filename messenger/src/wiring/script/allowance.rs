//! How large one value, or all that one `map` gives, may be, so that a wire that feeds itself cannot fill memory.

use crate::wiring::value::Value;

const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ITEMS: usize = 1 << 16;

#[derive(Default)]
pub(in crate::wiring) struct Allowance {
    items: usize,
    text_bytes: usize,
}

impl Allowance {
    pub(in crate::wiring) fn spend(&mut self, value: Value) -> Result<Value, String> {
        self.count(&value);
        if self.items > MAX_ITEMS || self.text_bytes > MAX_TEXT_BYTES {
            return Err(format!(
                "the values are past their size limit: {MAX_ITEMS} items, {MAX_TEXT_BYTES} bytes of text"
            ));
        }
        Ok(value)
    }

    fn count(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.text_bytes += text.len(),
            Value::Some(inner) => self.count(inner),
            Value::List(items) => {
                self.items += items.len();
                items.iter().for_each(|item| self.count(item));
            }
            Value::Map(entries) => {
                self.items += entries.len();
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|part| self.count(part));
            }
            _ => {}
        }
    }
}

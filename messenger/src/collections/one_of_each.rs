//! One value of each type, for a layer that must keep state in one that does not know it.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub(crate) struct OneOfEach(RefCell<Vec<Rc<dyn Any>>>);

impl OneOfEach {
    pub(crate) fn find<T: Any>(&self) -> Option<Rc<T>> {
        self.0.borrow().iter().find(|value| value.is::<T>())?.clone().downcast().ok()
    }

    pub(crate) fn find_or_add<T: Any>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        self.find().unwrap_or_else(|| {
            let value = Rc::new(make());
            self.0.borrow_mut().push(value.clone());
            value
        })
    }
}

//! The forms that a message, a listener and a method may take.

use messenger::prelude::*;

#[derive(Message)]
struct Add(u32);

#[test]
fn named_structs_and_enums_are_messages() {
    #[derive(Message)]
    struct Scale {
        r#by: u32,
    }

    #[derive(Message)]
    enum Step {
        Reset,
        Up(u32),
        Then { first: Box<Self> },
    }

    struct Total(u32);

    #[handler]
    impl OnScale for Total {
        fn _on_scale(&mut self, &Scale { by }: &Scale, _: &mut Context) {
            self.0 *= by;
        }
    }

    #[handler]
    impl OnStep for Total {
        fn _on_step<'a>(&'a mut self, step: &'a Step, cx: &mut Context<'_>) {
            match step {
                Step::Reset => {
                    self.0 = 0;
                    cx.stop();
                }
                Step::Up(by) => self.0 += by,
                Step::Then { first } => self._on_step(first, cx),
            }
        }
    }

    let mut messenger = Messenger::new();
    let total = messenger.register(Total(9), General);
    messenger.broadcast(Step::Reset);
    messenger.broadcast(Step::Then { first: Box::new(Step::Up(2)) });
    messenger.broadcast(Scale { by: 3 });
    assert_eq!(messenger[total].0, 6);
}

#[handler]
impl OnAdd for Add {
    fn _on_add(&mut self, other: &Self, _: &mut Context) {
        self.0 += other.0;
    }
}

#[test]
fn a_message_may_be_its_own_listener() {
    let mut messenger = Messenger::new();
    let sum = messenger.register(Add(1), General);
    messenger.broadcast(Add(2));
    assert_eq!(messenger[sum].0, 3);
}

#[handler]
impl OnAdd for Vec<u32> {
    fn _on_add(&mut self, add: &Add, cx: &mut Context) {
        self.push(add.0);
        *cx.state::<usize>() += self.len();
    }
}

#[handler]
impl OnAdd for Box<dyn OnAdd> {
    fn _on_add(&mut self, add: &Add, cx: &mut Context) {
        (**self)._on_add(add, cx);
    }
}

#[test]
fn a_handler_trait_can_be_an_object_and_a_foreign_type_a_listener() {
    let (mut messenger, mut length) = (Messenger::new(), 0_usize);
    messenger.register(Box::new(vec![1_u32, 2]) as Box<dyn OnAdd>, General);
    messenger.lend(&mut length).broadcast(Add(3));
    assert_eq!(length, 3);
}

#[test]
fn only_what_cfg_keeps_is_registered() {
    struct Kept(u32);
    struct Stripped;

    #[handler]
    #[cfg(not(test))]
    impl OnAdd for Stripped {
        fn _on_add(&mut self, _: &Missing, _: &mut Context) {}
    }

    #[cfg(test)]
    #[handler]
    impl OnAdd for Kept {
        #[cfg(not(test))]
        fn _on_add(&mut self, _: &Add, _: &mut Context) {}

        #[cfg(test)]
        fn _on_add(&mut self, add: &Add, _: &mut Context) {
            self.0 = add.0;
        }
    }

    let mut messenger = Messenger::new();
    assert!(messenger.try_register(Stripped, General).is_err());
    let kept = messenger.register(Kept(0), General);
    messenger.broadcast(Add(4));
    assert_eq!(messenger[kept].0, 4);
}

#[test]
fn lint_attributes_reach_the_method_and_a_deprecated_message_warns_only_its_users() {
    #[derive(Message)]
    #[deprecated]
    struct Old;

    struct Listener;

    /// Docs are welcome too.
    #[handler]
    #[allow(deprecated)]
    #[expect(unused_variables)]
    impl OnOld for Listener {
        fn _on_old(&mut self, old: &Old, cx: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    messenger.register(Listener, General);
    #[expect(deprecated)]
    let delivery = messenger.broadcast(Old);
    assert_eq!(delivery.heard, 1);
}

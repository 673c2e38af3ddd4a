//! Handlers that return a `Result`.

use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;
use std::{fmt, io};

use messenger::prelude::*;

#[derive(Message)]
struct Typed(&'static str);

fn watched() -> (Messenger, Rc<RefCell<Vec<Fault>>>) {
    let (mut messenger, faults) = (Messenger::new(), Rc::new(RefCell::new(Vec::new())));
    let seen = Rc::clone(&faults);
    messenger.on_fault(move |fault| seen.borrow_mut().push(fault.clone()));
    (messenger, faults)
}

#[derive(Debug)]
struct BadVolume(std::num::ParseIntError);

impl fmt::Display for BadVolume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bad volume")
    }
}

impl Error for BadVolume {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

struct Volume(u8);

#[handler]
impl OnTyped for Volume {
    fn _on_typed(&mut self, &Typed(text): &Typed, _: &mut Context) -> Result<(), BadVolume> {
        if text.is_empty() {
            return Ok(());
        }
        self.0 = text.parse().map_err(BadVolume)?;
        Ok(())
    }
}

#[test]
fn an_error_is_a_fault_with_its_sources_and_later_listeners_still_hear() {
    let (mut messenger, faults) = watched();
    let volumes = [(); 2].map(|()| messenger.register(Volume(0), General));
    messenger.broadcast(Typed("7"));
    messenger.broadcast(Typed(""));
    assert_eq!((messenger[volumes[1]].0, faults.borrow().len()), (7, 0));

    messenger.broadcast(Typed("loud"));
    assert_eq!(faults.borrow().len(), 2);
    for (fault, volume) in faults.borrow().iter().zip(volumes) {
        assert!(matches!(fault, Fault::Failed { listener, .. } if *listener == ListenerId::from(volume)));
        assert_eq!(fault.to_string(), "`Volume` failed on `general.typed`: bad volume: invalid digit found in string");
    }
}

#[test]
fn an_error_with_no_hook_is_counted_and_does_not_panic() {
    let mut messenger = Messenger::new();
    messenger.register(Volume(0), General);
    messenger.broadcast(Typed("loud"));
    assert_eq!(messenger.data_faults(), 1);
}

#[test]
fn the_result_may_be_written_in_any_way() {
    struct Aliased;
    struct Boxed;
    struct Borrowed(String);
    struct Opaque;

    #[handler]
    impl OnTyped for Aliased {
        fn _on_typed(&mut self, #[expect(unused_variables)] typed: &Typed, _: &mut Context) -> io::Result<()> {
            Err(io::Error::other("aliased"))
        }
    }

    #[handler]
    impl OnTyped for Boxed {
        fn _on_typed<'a>(&'a mut self, _: &'a Typed, _: &'a mut Context) -> Result<(), Box<dyn Error + Send + Sync>> {
            Err("boxed")?
        }
    }

    #[handler]
    impl OnTyped for Borrowed {
        fn _on_typed(&mut self, _: &Typed, _: &mut Context) -> Result<(), &str> {
            Err(&self.0)
        }
    }

    #[handler]
    impl OnTyped for Opaque {
        fn _on_typed(&mut self, _: &Typed, _: &mut Context) -> Result<(), impl Error + 'static> {
            Err(io::Error::other("opaque"))
        }
    }

    let (mut messenger, faults) = watched();
    messenger.register(Aliased, General);
    messenger.register(Boxed, General);
    messenger.register(Borrowed("borrowed".to_owned()), General);
    messenger.register(Opaque, General);
    messenger.broadcast(Typed(""));
    let faults = faults.take();
    let errors = faults.iter().filter_map(|it| if let Fault::Failed { error, .. } = it { Some(error) } else { None });
    assert_eq!(errors.collect::<Vec<_>>(), ["aliased", "boxed", "borrowed", "opaque"]);
}

#[test]
fn the_body_may_hand_on_self_the_message_and_the_context_together() {
    #[derive(Message)]
    #[message(mutable)]
    struct Price(u32);

    struct Till<T>(T);

    fn lend<L>(cx: &mut Context, me: &mut L, work: impl FnOnce(&mut L)) {
        work(me);
        cx.stop();
    }

    #[handler(for(Till<u32>))]
    impl<T: From<u32>> OnPrice for Till<T> {
        fn _on_price(&mut self, price: &mut Price, cx: &mut Context) -> Result<(), String> {
            lend(cx, self, |me: &mut Self| me.0 = price.0.into());
            price.0 = 0;
            Err("closed".to_owned())
        }
    }

    let (mut messenger, faults) = watched();
    let tills = [(); 2].map(|()| messenger.register(Till(0_u32), General));
    assert_eq!(messenger.ask(Price(4)).0, 0);
    assert_eq!((tills.map(|till| messenger[till].0), faults.borrow().len()), ([4, 0], 1));
}

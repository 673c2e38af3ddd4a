//! Listeners and messages of awkward sizes and alignments.

use std::cell::Cell;
use std::time::Duration;

use messenger::prelude::*;

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
    static HEARD: Cell<usize> = const { Cell::new(0) };
}

/// Takes no room, and counts the values that hold it.
struct Counted;

impl Drop for Counted {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
    }
}

fn counted() -> Counted {
    LIVE.set(LIVE.get() + 1);
    Counted
}

macro_rules! survives_every_path {
    ($($test:ident: $size:literal bytes aligned to $align:literal;)*) => {$(
        #[test]
        fn $test() {
            /// Both a listener and a message.
            #[derive(Message)]
            #[repr(align($align))]
            struct Blob([u8; $size], Counted);

            impl Blob {
                fn check(&self) {
                    assert!(std::hint::black_box(std::ptr::from_ref(self)).is_aligned());
                    assert_eq!(self.0, [7; $size]);
                }
            }

            #[handler]
            impl OnBlob for Blob {
                fn _on_blob(&mut self, message: &Blob, cx: &mut Context) {
                    self.check();
                    message.check();
                    cx.iter_mut::<Blob>().for_each(|(_, neighbour)| neighbour.check());
                    HEARD.set(HEARD.get() + 1);
                }
            }

            let blob = || Blob([7; $size], counted());
            let mut messenger = Messenger::new();
            let ids: Vec<_> = (0..12).map(|_| messenger.register(blob(), All)).collect();
            messenger.take(ids[3]).unwrap().check();
            messenger.remove(ids[4]);
            messenger.remove(ids[5]);
            messenger.register(blob(), All);

            messenger.broadcast(blob());
            messenger.send_to(ids[0], blob());
            messenger.run(|cx| cx.broadcast(blob()));
            messenger.enqueue(blob());
            messenger.process();
            messenger.schedule(blob(), Timer::every(Duration::from_secs(1)));
            messenger.advance(Duration::from_secs(1));
            messenger.enqueue(blob());
            assert_eq!((HEARD.get(), LIVE.get()), (41, 12));
            drop(messenger);
            assert_eq!(LIVE.get(), 0);
        }
    )*};
}

survives_every_path! {
    zero_sized: 0 bytes aligned to 1;
    zero_sized_and_over_aligned: 0 bytes aligned to 256;
    odd_sized: 3 bytes aligned to 1;
    filling_a_timers_own_room: 16 bytes aligned to 8;
    just_too_long_for_a_timers_own_room: 17 bytes aligned to 1;
    just_too_aligned_for_a_timers_own_room: 16 bytes aligned to 16;
    over_aligned: 5 bytes aligned to 4096;
    huge: 40_000 bytes aligned to 8;
}

#[test]
fn a_large_listener_is_not_copied_until_the_stack_overflows() {
    const BYTES: usize = 200 * 1024;
    struct Map([u8; BYTES]);
    let register = || {
        let mut messenger = Messenger::new();
        let map = messenger.register(Map([1; BYTES]), ());
        messenger[map].0[BYTES - 1]
    };
    let thread = std::thread::Builder::new().stack_size(2 * 1024 * 1024).spawn(register);
    assert_eq!(thread.unwrap().join().unwrap(), 1);
}

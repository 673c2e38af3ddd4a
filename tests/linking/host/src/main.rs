//! Hands a plugin every way into a messenger, and checks that the messenger is unchanged and still works.

use std::cell::Cell;
use std::env;
use std::panic::catch_unwind;
use std::rc::Rc;

use libloading::Library;
use messenger::prelude::*;
use shared::{Hit, Orc};

/// # Safety
///
/// The plugin's function must take a `&mut T`.
unsafe fn call<T>(plugin: &Library, name: &str, argument: &mut T) {
    unsafe { plugin.get::<extern "C" fn(&mut T)>(name.as_bytes()).unwrap()(argument) }
}

fn main() {
    let mut messenger = Messenger::new();
    let mut checkpoint = messenger.checkpoint().unwrap();
    let orc = messenger.register(Orc(0), General);
    let (mut heard_in_plugin, task_ran) = (0_u32, Rc::new(Cell::new(false)));

    // SAFETY: one build makes both sides, and each argument has the type that the plugin declares.
    unsafe {
        let plugin = &*Box::leak(Box::new(Library::new(env::args_os().nth(1).unwrap()).unwrap()));
        call(plugin, "try_checkpoint", &mut checkpoint);
        call(plugin, "use_selection", &mut Timers::all().kind::<Hit>());
        let mut swapped = ListenerId::from(orc);
        call(plugin, "try_id", &mut swapped);
        assert!(catch_unwind(|| swapped.typed::<Orc>()).is_err() && !messenger.remove(swapped));
        call(plugin, "play_alone", &mut heard_in_plugin);
        call(plugin, "try_messenger", &mut (&mut messenger, orc));
        call(plugin, "try_remote", &mut messenger.remote());
        call(plugin, "try_wire", &mut Some(Wire::on::<Hit>().run(|_, _| {})));
        let ran = Rc::clone(&task_ran);
        messenger.with(orc, |_, cx| {
            call(plugin, "try_context", cx);
            cx.spawn(async move |mut task| {
                call::<Task>(plugin, "try_task", &mut task);
                ran.set(true);
            });
        });
    }

    assert_eq!((heard_in_plugin, task_ran.get()), (1, true));
    assert_eq!(messenger.process().delivered, 0);
    assert_eq!((messenger.ids::<Orc>(), messenger[orc].0), (vec![orc], 0));
    assert_eq!(messenger.broadcast(Hit).heard, 1);
    println!("the plugin was refused, and changed nothing");
}

//! Copying the world and putting it back, with none of the layers that build on that.

use std::rc::Rc;

use super::{Audience, Contents, Image, Succession, Values};
use crate::kernel::handler::DeclaredListener;
use crate::kernel::{Editor, Kernel};
use crate::model::category::CategorySet;
use crate::model::id::{Family, ListenerId};

#[derive(Clone)]
struct Orc(u32);
inventory::submit!(DeclaredListener::saved::<Orc>());

struct Hud(u32);
inventory::submit!(DeclaredListener::transient::<Hud>());

#[derive(Clone)]
struct Orcs(Rc<[ListenerId]>, Vec<Orc>);

impl Values for Orcs {
    fn put(self: Box<Self>, editor: &mut Editor<'_>) {
        editor.put_values(&self.0, self.1);
    }
}

fn add<L: 'static>(kernel: &mut Kernel, owner: Option<ListenerId>, listener: L) -> ListenerId {
    kernel.register(owner, listener, CategorySet::of(()), false).into()
}

fn remove(kernel: &mut Kernel, id: ListenerId) {
    assert!(kernel.remove(id.handle()));
    kernel.tidy();
}

fn health(kernel: &Kernel, id: ListenerId) -> Option<u32> {
    kernel.value::<Orc>(kernel.nodes().live(id)?).map(|orc| orc.0)
}

fn copy(kernel: &Kernel) -> (Image, Orcs) {
    let Ok((image, _)) = kernel.capture() else { panic!("everything is declared") };
    let [(_, ids)] = &image.structure.kinds[..] else { panic!("only orcs are saved") };
    let mut orcs = Orcs(Rc::clone(ids), Vec::new());
    kernel.world().each_value::<Orc>(ids, |some| orcs.1.extend_from_slice(some));
    (image, orcs)
}

fn put_back(kernel: &mut Kernel, (image, orcs): &(Image, Orcs)) {
    kernel.editor().kind::<Orc>();
    let contents = Contents { values: vec![Box::new(orcs.clone())], ..Contents::default() };
    kernel.put_back(image, contents, &Succession::default(), Audience::Nobody);
    kernel.tidy();
}

#[test]
fn a_node_comes_back_under_its_id_though_something_transient_has_its_slot() {
    let kernel = &mut Kernel::new(Family::new());
    let chief = add(kernel, None, Orc(30));
    let guard = add(kernel, Some(chief), Orc(10));
    let before = copy(kernel);
    remove(kernel, chief);
    let hud = add(kernel, None, Hud(7));
    assert_eq!(hud.home, chief.home);

    put_back(kernel, &before);
    assert_eq!([chief, guard].map(|id| health(kernel, id)), [Some(30), Some(10)]);
    let [chief_slot, guard_slot, hud_slot] = [chief, guard, hud].map(|id| kernel.nodes().live(id).unwrap());
    assert_eq!((kernel.nodes().id(chief_slot), kernel.nodes().owner(guard_slot)), (chief, Some(chief_slot)));
    assert_eq!((hud_slot, kernel.value::<Hud>(hud_slot).map(|hud| hud.0)), (hud.home, Some(7)));
}

#[test]
fn the_ids_of_an_abandoned_future_stay_stale() {
    let kernel = &mut Kernel::new(Family::new());
    add(kernel, None, Orc(30));
    let (before, mut abandoned) = (copy(kernel), Vec::<ListenerId>::new());
    for round in 0..10 {
        let orc = add(kernel, None, Orc(round));
        assert!(abandoned.iter().all(|&old| old.home == orc.home && old < orc && health(kernel, old).is_none()));
        abandoned.push(orc);
        put_back(kernel, &before);
        assert_eq!(health(kernel, orc), None);
    }
}

#[test]
fn copies_count_on_alike_and_never_take_each_others_ids_for_their_own() {
    let original = &mut Kernel::new(Family::new());
    let chief = add(original, None, Orc(30));
    let fork = &mut Kernel::new(original.clocks().family());
    put_back(fork, &copy(original));
    // Another game draws ids meanwhile.
    add(&mut Kernel::new(Family::new()), None, Orc(0));

    let (ours, theirs) = (add(original, None, Orc(1)), add(fork, None, Orc(2)));
    assert!(chief < ours && chief < theirs);
    assert_eq!((ours.home, ours.stamp.serial()), (theirs.home, theirs.stamp.serial()));
    assert_eq!([chief, ours, theirs].map(|id| health(original, id)), [Some(30), Some(1), None]);
    assert_eq!([chief, ours, theirs].map(|id| health(fork, id)), [Some(30), None, Some(2)]);
}

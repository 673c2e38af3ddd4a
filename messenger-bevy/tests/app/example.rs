//! The headless example.

#[path = "../../examples/poison.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod poison;

#[test]
fn the_weak_orc_dies_and_its_poison_with_it() {
    let story = [
        "1.0 s: Grub has 3 health",
        "1.0 s: Snaga has 17 health",
        "2.0 s: Grub has 0 health",
        "2.0 s: Snaga has 14 health",
        "3.0 s: Snaga has 11 health",
        "4.0 s: Snaga has 8 health",
        "Snaga lives",
    ];
    assert_eq!(poison::play(), story);
}

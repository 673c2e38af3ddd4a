//! What can I hook into?

#![allow(dead_code, reason = "these messages are only described")]

use std::time::Duration;

use messenger::prelude::*;
use messenger::{CatalogProblem, catalog};

#[derive(Category)]
struct Shop;

/// Somebody wants something.
#[derive(Message)]
#[message(category = Shop, coalesce, sticky, max_age_ms = 250, alias = "shop.request")]
enum Order {
    Nothing,
    Potions(u32),
    Sword { names: Vec<&'static str> },
}
const ORDER_LINE: u32 = line!() - 5;

#[derive(Message)]
#[message(category = Shop, name = "sale")]
struct Sold;

#[derive(Message)]
#[message(category = Shop)]
struct Sale;

#[derive(Message)]
#[message(category = Shop)]
struct Request;

#[derive(Message)]
#[message(category = Shop, mutable)]
struct Priced<T>(T);

struct Clerk;

#[handler]
impl OnPriced<u8> for Clerk {
    fn _on_priced(&mut self, _: &mut Priced<u8>, _: &mut Context) {}
}

#[handler]
impl OnPriced<u16> for Clerk {
    fn _on_priced(&mut self, _: &mut Priced<u16>, _: &mut Context) {}
}

#[test]
fn an_entry_has_its_names_summary_fields_and_handlers() {
    let catalog = catalog();
    let hit = catalog.find("combat.melee.hit").unwrap();
    assert_eq!((hit.type_name, hit.category.as_str(), hit.category_type), ("Hit", "combat.melee", "Melee"));
    assert_eq!(hit.summary, "A blow has landed.");
    assert_eq!(hit.fields, [("0", "u32")]);
    assert_eq!(hit.handlers, ["Orc", "Shield", "Sound"]);
    assert_eq!(catalog.find("combat.hit"), None);
}

#[test]
fn an_enum_prints_with_its_variants_options_and_place() {
    let catalog = catalog();
    let order = catalog.find("shop.order").unwrap();
    assert_eq!(order.max_age, Some(Duration::from_millis(250)));
    let expected = format!(
        "shop.order: Order at {}:{ORDER_LINE}
  Somebody wants something.
  variants: Nothing, Potions(u32), Sword {{ names: Vec<&'static str> }}
  options: sticky, coalesce, max_age_ms = 250, alias = \"shop.request\"
  handled by no type",
        file!()
    );
    assert_eq!(order.to_string(), expected);
}

#[test]
fn messages_come_by_category_and_then_by_name() {
    let catalog = catalog();
    let listed = catalog.messages().iter().filter(|it| it.category == "shop" || it.category.starts_with("combat"));
    let types: Vec<_> = listed.map(|message| message.type_name).collect();
    assert_eq!(types, ["Died", "Hit", "Order", "Priced", "Request", "Sold", "Sale"]);
}

#[test]
fn a_generic_message_and_each_of_its_handlers_are_listed_once() {
    let catalog = catalog();
    let priced = catalog.find("shop.priced").unwrap();
    assert!(priced.mutable);
    assert_eq!(priced.handlers, ["Clerk"]);
}

#[test]
fn problems_are_names_used_twice_and_messages_that_no_type_handles() {
    let (mut duplicates, mut unhandled) = (Vec::new(), Vec::new());
    for problem in catalog().problems() {
        match problem {
            CatalogProblem::DuplicateName { name, messages, .. } => {
                duplicates.push((name, messages.iter().map(|message| message.type_name).collect::<Vec<_>>()));
            }
            CatalogProblem::Unhandled { message, .. } => unhandled.push(message.name),
            other => panic!("unexpected: {other}"),
        }
    }
    assert_eq!(duplicates, [("shop.request", vec!["Order", "Request"]), ("shop.sale", vec!["Sold", "Sale"])]);
    assert!(unhandled.contains(&"shop.order"));
    assert!(!unhandled.contains(&"shop.priced") && !unhandled.contains(&"combat.melee.hit"));
}

#[test]
fn the_page_has_a_table_for_each_category() {
    let page = catalog().to_markdown();
    let (_, melee) = page.split_once("## Melee (combat.melee)\n\n").unwrap();
    let row = melee.lines().nth(2).unwrap();
    let expected = "| `combat.melee.hit` | `Hit` | A blow has landed. | `0: u32` |  | `Orc`, `Shield`, `Sound` | `";
    assert!(row.starts_with(expected), "{row}");
}

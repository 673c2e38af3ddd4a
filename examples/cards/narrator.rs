//! Puts the fight into words. It changes nothing, so the fight goes the same without it.

use messenger::prelude::*;
use messenger::{OnRestored, Restored};

use crate::effects::{Block, Strength, Vulnerable};
use crate::rules::*;

/// The player is about to type a move.
#[derive(Message)]
pub struct Prompt;

#[listener(transient)]
pub struct Narrator;

#[handler]
impl OnRoundBegan for Narrator {
    fn _on_round_began(&mut self, RoundBegan(round): &RoundBegan, _: &mut Context) {
        println!("\nRound {round}");
    }
}

#[handler]
impl OnCardPlayed for Narrator {
    fn _on_card_played(&mut self, played: &CardPlayed, cx: &mut Context) {
        let target = if played.card.is_attack() { format!(" on {}", cx[played.foe].name) } else { String::new() };
        println!("{} plays {:?}{target}.", cx[played.fighter].name, played.card);
    }
}

#[handler]
impl OnStruck for Narrator {
    fn _on_struck(&mut self, struck: &Struck, cx: &mut Context) {
        let blocked = if struck.blocked > 0 { format!("blocks {}, ", struck.blocked) } else { String::new() };
        println!("  {} {blocked}takes {}, and has {} left.", cx[struck.fighter].name, struck.amount, struck.health);
    }
}

#[handler]
impl OnGained for Narrator {
    fn _on_gained(&mut self, gained: &Gained, cx: &mut Context) {
        println!("  {} gains {} {:?}.", cx[gained.fighter].name, gained.amount, gained.status);
    }
}

#[handler]
impl OnTriggered for Narrator {
    fn _on_triggered(&mut self, Triggered(effect): &Triggered, cx: &mut Context) {
        if let Some(fighter) = cx.sender().and_then(|effect| cx.owner_as::<Fighter>(effect)) {
            println!("  {}'s {effect}!", cx[fighter].name);
        }
    }
}

#[handler]
impl OnDied for Narrator {
    fn _on_died(&mut self, &Died(fighter): &Died, cx: &mut Context) {
        println!("  {} dies.", cx[fighter].name);
    }
}

#[handler]
impl OnFightEnded for Narrator {
    fn _on_fight_ended(&mut self, ended: &FightEnded, cx: &mut Context) {
        match ended.winner {
            Some(hero) => println!("\nWon in round {}, with {} health.", ended.round, cx[hero].health),
            None => println!("\nLost in round {}.", ended.round),
        }
    }
}

#[handler]
impl OnRefused for Narrator {
    fn _on_refused(&mut self, Refused(reason): &Refused, _: &mut Context) {
        println!("{reason}");
    }
}

#[handler]
impl OnRestored for Narrator {
    fn _on_restored(&mut self, _: &Restored, _: &mut Context) {
        println!("You take that back.");
    }
}

#[handler]
impl OnPrompt for Narrator {
    fn _on_prompt(&mut self, _: &Prompt, cx: &mut Context) {
        let (Some(fight), Some(deck)) = (cx.first::<Fight>(), cx.first::<Deck>()) else { return };
        println!("\n{}, energy {}", describe(fight.hero, cx), deck.energy);
        for (number, card) in (1..).zip(&deck.hand) {
            println!("  card {number}: {card:?}, cost {}", card.cost());
        }
        for (number, &enemy) in (1..).zip(&fight.enemies) {
            println!("  enemy {number}: {}", describe(enemy, cx));
        }
        println!("Type a card and an enemy, such as `2 1`, or `end` for your turn, `undo` or `quit`.");
    }
}

fn describe(fighter: Id<Fighter>, cx: &Context) -> String {
    let statuses = [
        (Status::Strength, cx.part::<Strength>(fighter).map_or(0, |part| cx[part].0)),
        (Status::Vulnerability, cx.part::<Vulnerable>(fighter).map_or(0, |part| cx[part].turns)),
        (Status::Block, cx.part::<Block>(fighter).map_or(0, |part| cx[part].0)),
    ];
    let mut text = format!("{}, health {}", cx[fighter].name, cx[fighter].health);
    text.extend(
        statuses.iter().filter(|(_, amount)| *amount > 0).map(|(status, amount)| format!(", {status:?} {amount}")),
    );
    text
}

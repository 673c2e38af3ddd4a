//! Attacks, hit by hit. What is sent to a fighter also reaches its parts, which is how effects have their say.

use messenger::prelude::*;

#[cfg_attr(feature = "serde", listener(save), derive(serde::Serialize, serde::Deserialize))]
#[derive(Clone)]
pub struct Fighter {
    pub name: String,
    pub health: u32,
}

/// Has a fighter attack.
#[derive(Message, Debug)]
#[message(mutable)]
pub struct Attack {
    pub foe: Id<Fighter>,
    pub damage: u32,
    pub hits: u32,
}

/// Asks the attacker how much one hit deals.
#[derive(Message, Debug)]
#[message(mutable)]
pub struct Dealing(pub u32);

/// Asks its foe how much that comes to.
#[derive(Message, Debug)]
#[message(mutable)]
pub struct Taking(pub u32);

/// One hit on a fighter.
#[derive(Message, Debug)]
#[message(mutable)]
pub struct Hit {
    /// Nobody, for harm that is no attack.
    pub attacker: Option<Id<Fighter>>,
    pub amount: u32,
    pub blocked: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Status {
    Strength,
    Vulnerability,
    Block,
}

/// Gives a fighter so much of a status.
#[derive(Message, Debug)]
pub struct Gain(pub Status, pub u32);

#[derive(Message, Debug)]
pub struct Gained {
    pub fighter: Id<Fighter>,
    pub status: Status,
    pub amount: u32,
}

/// A hit has landed, and left this much health.
#[derive(Message, Debug)]
pub struct Struck {
    pub fighter: Id<Fighter>,
    pub amount: u32,
    pub blocked: u32,
    pub health: u32,
}

#[derive(Message, Debug)]
pub struct Died(pub Id<Fighter>);

#[handler]
impl OnAttack for Fighter {
    fn _on_attack(&mut self, attack: &mut Attack, cx: &mut Context) {
        let me = cx.me::<Self>();
        for _ in 0..attack.hits {
            let Dealing(amount) = cx.ask_to(self, me, Dealing(attack.damage));
            let Taking(amount) = cx.ask_to(self, attack.foe, Taking(amount));
            // All that this hit sets off is done before the next. That may be a hit on this very fighter.
            cx.resolve_to(self, attack.foe, Hit { attacker: Some(me), amount, blocked: 0 });
            if !cx.contains(me) || !cx.contains(attack.foe) {
                break;
            }
        }
    }
}

#[handler]
impl OnHit for Fighter {
    fn _on_hit(&mut self, &mut Hit { amount, blocked, .. }: &mut Hit, cx: &mut Context) {
        let fighter = cx.me::<Self>();
        self.health = self.health.saturating_sub(amount);
        cx.broadcast(Struck { fighter, amount, blocked, health: self.health });
        if self.health == 0 {
            cx.broadcast(Died(fighter));
            cx.remove(fighter);
        }
    }
}

#[handler]
impl OnGain for Fighter {
    fn _on_gain(&mut self, &Gain(status, amount): &Gain, cx: &mut Context) {
        cx.broadcast(Gained { fighter: cx.me::<Self>(), status, amount });
    }
}

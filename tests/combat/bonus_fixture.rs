//! A fixture for testing one built-in bonus.

use bevy_fray::content::rule_data;

use crate::prelude::*;

/// A hero with one bonus, and an enemy. Both always roll 10,000.
pub struct BonusFixture {
    pub app: CombatTestApp,
    pub hero: Entity,
    pub enemy: Entity,
    pub situation: Situation,
}

impl BonusFixture {
    pub fn from_key(key: &str) -> Self {
        use WeaponFamily::*;
        let bonus: Bonus = rule_data().entry("bonuses", key).unwrap();
        let families = [
            Sword, Axe, Bow, Crossbow, Trident, Hoe, Mace, Spear, Staff, Wand,
        ];
        let family = families
            .into_iter()
            .find(|family| family.to_skill() == bonus.skill)
            .unwrap_or(Fist);
        let mut app = CombatTestApp::new();
        let hero = app.spawn((
            create_armed_player(family, 80),
            ArmorSkill(80),
            create_flat_offense(1e4),
            activate_bonuses([bonus]),
        ));
        let enemy = app.spawn((Health::new(1e9), create_flat_offense(1e4)));
        Self {
            app,
            hero,
            enemy,
            situation: default(),
        }
    }

    /// Resolves a hit, and returns the difference of its damage from 10,000, in percent.
    pub fn measure_percent_change(
        &mut self,
        attacker: Entity,
        target: Entity,
        dice: ForcedDice,
    ) -> f64 {
        let kind = DamageKind::Projectile;
        let attack = Attack {
            situation: self.situation,
            kind,
            ..create_rolled_attack(dice)(attacker, target)
        };
        (self.app.resolve_damage(attack) - 1e4) / 100.0
    }

    pub fn hit_enemy(&mut self, dice: ForcedDice) -> f64 {
        self.measure_percent_change(self.hero, self.enemy, dice)
    }

    pub fn hit_hero(&mut self, dice: ForcedDice) -> f64 {
        self.measure_percent_change(self.enemy, self.hero, dice)
    }

    pub fn set_enemy_health(&mut self, share: f64) {
        self.app.get_mut::<Health>(self.enemy).current = 1e9 * share;
    }

    pub fn resolve_fatal_hit(&mut self) -> Outcome {
        self.app
            .resolve_hit(Attack::raw(self.enemy, self.hero, 1e7))
            .outcome
    }

    pub fn get_cooldown_end(&self) -> f64 {
        self.app
            .get::<Bonuses>(self.hero)
            .iter()
            .next()
            .unwrap()
            .ready_at
    }

    /// Returns the share and radius of the last area effect that fired, and its definition.
    pub fn take_last_area(&mut self) -> ([f64; 2], Area) {
        let fired = self.app.drain_messages::<EffectFired>().pop().unwrap();
        let Effect::Area(area) = fired.effect() else {
            panic!("expected `Effect::Area`, got {:?}", fired.effect())
        };
        (
            [&area.share, &area.radius].map(|amount| (fired.amount(amount) * 1e6).round() / 1e6),
            area.clone(),
        )
    }
}

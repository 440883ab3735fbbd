//! A character's equipment and stat allocation, and the figures that result.

use super::breakdown::Breakdown;
use super::{Buffs, Character, Class, Figure, Item, MAX_MASTER_LEVEL, Perk, StatPoints};
use crate::content::Ability;
use crate::rules::Attributes;
use crate::stats::Part;

/// One skill for each of the keys 1 to 9.
const BAR_SKILLS: usize = 9;

/// A character's stats and the items whose requirements they meet.
pub(super) struct Loadout<'a> {
    character: &'a Character,
    pub class: &'a Class,
    /// The points allocated to meet the gear's requirements.
    pub gear_points: StatPoints,
    pub points: StatPoints,
    pub attributes: Attributes,
    pub weapons: Vec<&'a Item>,
    armor: Option<&'a Item>,
    wings: Option<&'a Item>,
    pub mount: Option<&'a Item>,
    pub pet: Option<&'a Item>,
    /// The items whose requirements are not met.
    pub unequipped: Vec<&'a Item>,
}

/// Returns the factor, at most 1, on the figures and requirements of `item` at `level`.
fn compute_item_scale(item: &Item, level: u32) -> f64 {
    (f64::from(level) / f64::from(item.from_level.max(1))).min(1.0)
}

fn compute_requirements(item: &Item, level: u32) -> StatPoints {
    StatPoints::from_fn(|stat| {
        (f64::from(item.needs.to_array()[stat]) * compute_item_scale(item, level)) as u32
    })
}

impl<'a> Loadout<'a> {
    pub fn from_character(character: &'a Character) -> Self {
        let class = &character.class;
        let weapons = character.weapons.as_ref().unwrap_or(&class.weapons);
        Self::new(character, class, weapons, character.points)
    }

    /// Creates the loadout of a party member of `class`, at `character`'s level.
    pub fn from_ally(character: &'a Character, class: &'a Class) -> Self {
        Self::new(character, class, &class.weapons, None)
    }

    fn new(
        character: &'a Character,
        class: &'a Class,
        weapons: &'a [Item],
        chosen: Option<StatPoints>,
    ) -> Self {
        let level = character.get_total_level();
        let weapons = &weapons[..weapons.len().min(2)];
        let wings = class.wings.iter().rfind(|wings| wings.from_level <= level);
        let mount = character.mount.as_ref().or(class.mount.as_ref());
        let others = [class.armor.as_ref(), wings, mount, class.pet.as_ref()];
        let candidates = weapons.iter().chain(others.into_iter().flatten());

        let budget = (class.points_per_level).saturating_mul(character.level.saturating_sub(1));
        let needed = (candidates.clone())
            .map(|item| compute_requirements(item, level))
            .fold(StatPoints::default(), |a, b| a.zip_with(b, u32::max));
        let deficit = needed.zip_with(class.stats, u32::saturating_sub);
        let gear_points = match chosen {
            Some(_) => StatPoints::default(),
            None => deficit.distribute_points(budget.min(deficit.get_total())),
        };
        let by_build = class
            .build
            .distribute_points(budget - gear_points.get_total());
        let points = chosen.unwrap_or(gear_points.zip_with(by_build, u32::saturating_add));
        let stats = class.stats.zip_with(points, u32::saturating_add);

        let wearable = |item: &&Item| {
            let required = compute_requirements(item, level);
            required.zip_with(stats, u32::saturating_sub).get_total() == 0
        };
        let [armor, wings, mount, pet] = others.map(|item| item.filter(wearable));
        Self {
            character,
            class,
            gear_points,
            points,
            attributes: stats.to_attributes(level),
            weapons: weapons.iter().filter(wearable).collect(),
            armor,
            wings,
            mount,
            pet,
            unequipped: candidates.filter(|item| !wearable(item)).collect(),
        }
    }

    /// Iterates over the equipped weapons, then the armor, wings, mount and pet.
    pub fn iter_items(&self) -> impl Iterator<Item = &'a Item> {
        let others = [self.armor, self.wings, self.mount, self.pet];
        (self.weapons.iter().copied()).chain(others.into_iter().flatten())
    }

    /// Returns the values of the variables in `item`'s formulas.
    pub fn get_item_attributes(&self, item: &Item) -> Attributes {
        Attributes {
            level: item.level.map_or(self.attributes.level, f64::from),
            ..self.attributes
        }
    }

    /// Returns whether both hands deal physical damage.
    pub fn has_two_weapons(&self) -> bool {
        let figures = [Figure::MaxDamage, Figure::Damage];
        let is_physical = |item: &&Item| figures.iter().any(|key| item.add.contains_key(key));
        self.weapons.len() == 2 && self.weapons.iter().all(is_physical)
    }

    /// Returns the plain attack and the available skills and buffs, and a note for each omission.
    pub fn build_skill_bar(&self, buffs: Buffs) -> (Vec<Ability>, Vec<String>) {
        let item_skills = self.iter_items().flat_map(|item| &item.skills);
        let buffs = self.class.buffs.iter().filter(|_| buffs != Buffs::Unbuffed);
        let (mut bar, mut notes) = (vec![self.class.attack.clone()], Vec::new());
        for skill in self.class.skills.iter().chain(buffs).chain(item_skills) {
            let fits = |item: &Item| item.kinds.iter().any(|kind| skill.needs.contains(kind));
            if !skill.needs.is_empty() && !self.iter_items().any(fits) {
                let kinds = skill.needs.join(" or ");
                notes.push(format!("{} needs a {kinds}.", skill.name));
            } else if bar.len() > BAR_SKILLS {
                let name = &skill.name;
                notes.push(format!("{name} does not fit on the bar of {BAR_SKILLS}."));
            } else {
                bar.push(skill.clone());
            }
        }
        (bar, notes)
    }

    /// Collects every part of every figure.
    pub fn build_breakdown(&self) -> Breakdown {
        let (class, attributes) = (self.class, &self.attributes);
        let mut breakdown = Breakdown::default();
        for (figure, formula) in &class.formulas {
            let name = format!("{}: {formula}", class.name);
            breakdown.push(*figure, Part::from_addend(name, formula.of(attributes)));
        }
        for perk in &class.traits {
            breakdown.push_perk(&perk.name, perk, attributes, 1.0);
        }
        self.apply_weapons(&mut breakdown);
        self.apply_equipment(&mut breakdown);
        for item in self.iter_items() {
            breakdown.push_triggers(&item.name, &item.triggers);
        }
        let mastery = f64::from(self.character.master_level) / f64::from(MAX_MASTER_LEVEL);
        let (master, enhance) = (&class.master_tree, &class.enhance_tree);
        for (tree, nodes) in [("Master", master), ("Enhance", enhance)] {
            for node in nodes {
                let name = format!("{tree} tree: {}", node.name);
                breakdown.push_perk(&name, node, attributes, mastery.min(1.0));
            }
        }
        let half = Part::from_factor("Half counts in combat", 0.5);
        breakdown.push(Figure::Defense, half);
        let defense = breakdown.compute_value(Figure::Defense);
        breakdown.push(Figure::Sd, Part::from_addend("Defense", defense));
        let by_level = attributes.level.powi(2) / 30.0;
        breakdown.push(Figure::Sd, Part::from_addend("Level² / 30", by_level));
        breakdown
    }

    fn format_item_name(&self, item: &Item) -> String {
        match compute_item_scale(item, self.character.get_total_level()) {
            1.0 => item.name.clone(),
            _ => format!("Lesser {}", item.name),
        }
    }

    /// Adds the mean of the weapons, except that each hand's rise counts separately.
    fn apply_weapons(&self, breakdown: &mut Breakdown) {
        let (gear, hands) = (&self.character.gear, self.class.hands);
        let mean = 1.0 / self.weapons.len().max(1) as f64;
        let mut options: Vec<(&Perk, f64)> = Vec::new();
        for (hand, weapon) in self.weapons.iter().enumerate() {
            let scale = compute_item_scale(weapon, self.character.get_total_level());
            let name = self.format_item_name(weapon);
            for (figure, amount) in &weapon.add {
                let is_in_both = (self.weapons.iter()).all(|other| other.add.contains_key(figure));
                let (share, name) = match figure {
                    _ if self.weapons.len() == 1 || !is_in_both => (1.0, name.clone()),
                    Figure::Rise if hand == 0 => (1.0, name.clone()),
                    Figure::Rise => (hands.left_rise, format!("{name}, left hand")),
                    _ => (mean, format!("{name}, half")),
                };
                let addend = amount.of(&self.attributes) * scale * share;
                breakdown.push(*figure, Part::from_addend(name, addend));
            }
            breakdown.push_factors(&name, &weapon.times, &self.attributes, mean);
            for option in gear.weapon.iter().chain(&weapon.options) {
                match options.iter_mut().find(|(seen, _)| *seen == option) {
                    Some((_, share)) => *share += mean,
                    None => options.push((option, mean)),
                }
            }
        }
        for (option, share) in options {
            let name = format!("Weapon: {}", option.name);
            breakdown.push_perk(&name, option, &self.attributes, share);
        }
        if self.has_two_weapons() {
            let is_pair = self.weapons[0] == self.weapons[1];
            let each = if is_pair {
                hands.each_of_twins
            } else {
                hands.each
            };
            let part = Part::from_factor("Each of two weapons", each);
            breakdown.push(Figure::Damage, part);
        }
    }

    fn apply_equipment(&self, breakdown: &mut Breakdown) {
        let gear = &self.character.gear;
        for item in self.iter_items().skip(self.weapons.len()) {
            let scale = compute_item_scale(item, self.character.get_total_level());
            let (name, attributes) = (self.format_item_name(item), self.get_item_attributes(item));
            breakdown.push_addends(&name, &item.add, &attributes, scale);
            breakdown.push_factors(&name, &item.times, &attributes, scale);
            for option in &item.options {
                let name = format!("{}: {}", item.name, option.name);
                breakdown.push_perk(&name, option, &self.attributes, 1.0);
            }
        }
        let pieces = self.armor.map_or(0, |armor| armor.pieces);
        let wings = u32::from(self.wings.is_some());
        let item_count = pieces + wings + self.weapons.len() as u32;
        for (label, options, count) in [
            ("Items", &gear.each_item, item_count),
            ("Armor", &gear.armor_piece, pieces),
            ("Armor", &gear.armor_set, pieces.min(1)),
            ("Wings", &gear.wings, wings),
        ] {
            for option in options {
                let name = format!("{label}: {}", option.name);
                for _ in 0..count {
                    breakdown.push_perk(&name, option, &self.attributes, 1.0);
                }
            }
        }
    }
}

impl Character {
    /// Returns the points in each stat: `points` if set, or else the class's build.
    pub fn allocate_points(&self) -> StatPoints {
        Loadout::from_character(self).points
    }

    /// Returns the items whose stat requirements the character does not meet.
    pub fn list_unequipped_items(&self) -> Vec<&Item> {
        Loadout::from_character(self).unequipped
    }

    /// Iterates over the equipped weapons, armor, wings, mount and pet.
    pub fn iter_items(&self) -> impl Iterator<Item = &Item> {
        Loadout::from_character(self)
            .iter_items()
            .collect::<Vec<_>>()
            .into_iter()
    }
}

//! The balance configuration: classes, conditions, monsters and goals.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{Condition, Goals};
use crate::combat::{Bonus, CombatRules};
use crate::content::class::{AdjustmentTable, Buffs, Class, GearSet};
use crate::content::document::{
    Document, Files, NoFiles, Path, RULES_DIRECTORY, Reader, edit::quote_string, find_out_of_range,
};
use crate::content::{Actor, Character, Diagnostic, Diagnostics, rule_data, validate_root};

const DEFAULTS: &str = r#"
    gear: ["full", "plus13", "three_options"],
    party: ["dark_knight", "dark_wizard", "elf", "dark_lord", "rage_fighter"],
    rules: "balanced", bosses: ["balgass", "nightmare", "erohim"],
    gems: ["heart_of_balgass", "shadow_of_kalima", "blood_ruby", "amber_of_tarkan"],
"#;
/// Defaults that a value in the file replaces entirely, instead of merging with.
const FALLBACKS: &str = r#"(target: "iron_knight", table: "shipped")"#;
/// The number of matchups is quadratic in the number of classes.
const MAX_CLASSES: usize = 64;
const MAX_VARIANTS: usize = 16;

/// The classes, conditions and goals of every balance measurement. A RON file states only what
/// differs from [`Lab::standard`], and may define its own tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Lab {
    /// The classes to balance. In a file, the default is every entry of `classes`.
    pub roster: Vec<Class>,
    /// The levels at which classes are compared, Master Levels included.
    #[reflect(@1.0..=1000.0_f64)]
    pub levels: Vec<u32>,
    /// The buff conditions.
    pub buffs: Vec<Buffs>,
    /// The gear sets. The first is the reference, which has the tighter goals.
    pub gear: Vec<GearSet>,
    /// The classes that provide party buffs.
    pub party: Vec<Class>,
    /// The rules of every fight.
    pub rules: CombatRules,
    /// The monster that DPS is measured on.
    pub target: Actor,
    /// The bosses that DPS is measured on.
    pub bosses: Vec<Actor>,
    /// The gems of both sides in Resonance duels.
    pub gems: Vec<Bonus>,
    /// The limits of a balanced cell.
    pub goals: Goals,
    /// The tighter goals that the tuner optimizes for.
    pub aims: Goals,
    /// The limits beyond which a player's report is confirmed. Omitted fields are
    /// [derived](Goals::derive_verdicts) from `goals`.
    pub verdicts: Goals,
    /// The active adjustment table.
    pub table: AdjustmentTable,
}

impl Default for Lab {
    fn default() -> Self {
        Self {
            roster: Vec::new(),
            levels: vec![400, 1000],
            buffs: Buffs::ALL.into(),
            gear: Vec::new(),
            party: Vec::new(),
            rules: CombatRules::default(),
            target: Actor::default(),
            bosses: Vec::new(),
            gems: Vec::new(),
            goals: Goals::default(),
            aims: Goals::TIGHT,
            verdicts: Goals::VERDICTS,
            table: AdjustmentTable::default(),
        }
    }
}

impl Lab {
    /// Returns the lab of the built-in classes with the shipped adjustments.
    pub fn standard() -> Self {
        Self::from_ron("()").expect("the embedded rule data must be valid")
    }

    /// Parses `text`, which can refer to the embedded rule data but cannot include files.
    pub fn from_ron(text: &str) -> Result<Self, Diagnostics> {
        Self::from_document(rule_data().open_text("lab.ron".as_ref(), text, &NoFiles))
            .map(|(lab, _)| lab)
    }

    /// Loads the lab at `path` and its warnings, with the rule data in a `rules` directory beside
    /// it.
    pub fn open(
        path: &std::path::Path,
        files: &dyn Files,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        Self::from_document(rule_data().open(path, files))
    }

    /// Loads the standard lab with the rule data in `directory`, or in its `rules` subdirectory.
    pub fn in_directory(
        directory: &std::path::Path,
        files: &dyn Files,
    ) -> Result<(Self, Diagnostics), Diagnostics> {
        let rules = if directory.ends_with(RULES_DIRECTORY) {
            directory.into()
        } else {
            directory.join(RULES_DIRECTORY)
        };
        if files.list_files(&rules).is_empty() {
            let error = Diagnostic::error(format!("there is no rule data in {}", rules.display()));
            let help = "write it with `fray export DIR`, or pass the path of a lab file";
            return Err(error.with_help(help).into());
        }
        Self::from_document(rule_data().open_text(&rules.join("(standard lab)"), "()", files))
    }

    /// Validates `document`, or returns `None` if it is not a lab: it has no lab field, or has
    /// `hero` or `waves`.
    pub fn check_document(document: &Document) -> Option<Diagnostics> {
        const LAB_FIELDS: [&str; 12] = [
            "goals", "roster", "levels", "buffs", "gear", "party", "target", "bosses", "gems",
            "aims", "verdicts", "table",
        ];
        let root = document.get_root()?;
        let has_any = |fields: &[&str]| fields.iter().any(|field| root.get(field).is_some());
        (has_any(&LAB_FIELDS) && !has_any(&["hero", "waves"])).then(|| {
            Self::from_document(document.clone())
                .map_or_else(|errors| errors, |(_, warnings)| warnings)
        })
    }

    fn from_document(mut document: Document) -> Result<(Self, Diagnostics), Diagnostics> {
        let class_names = document.names("classes").into_iter().map(quote_string);
        let roster = class_names.collect::<Vec<_>>().join(", ");
        // Omitted fields of `aims` default to `Goals::TIGHT`, not to `Goals::default()`.
        let aims = ron::to_string(&Goals::TIGHT).unwrap_or_default();
        document.set_defaults(&format!("({DEFAULTS} aims: {aims}, roster: [{roster}])"));
        document.add_fallback("Lab", FALLBACKS, &[]);
        let mut reader = Reader::new(&document);
        let lab = reader.read_root::<Self>().map(|(mut lab, locations)| {
            // Invalid goals are reported once, and not again as verdicts.
            let is_valid = find_out_of_range(&lab.goals).is_empty()
                && lab.goals.seconds[0] < lab.goals.seconds[1];
            let (verdicts, derived) = (&mut lab.verdicts, lab.goals.derive_verdicts());
            for (field, limits, default) in [
                ("dps", &mut verdicts.dps, derived.dps),
                ("pack_dps", &mut verdicts.pack_dps, derived.pack_dps),
                ("boss_dps", &mut verdicts.boss_dps, derived.boss_dps),
                ("win_rate", &mut verdicts.win_rate, derived.win_rate),
                ("seconds", &mut verdicts.seconds, derived.seconds),
            ] {
                let path = Path::root().with_field("verdicts").with_field(field);
                if is_valid && !locations.is_written(&path) {
                    *limits = default;
                }
            }
            validate_root(&lab, lab.find_errors(), &locations, &mut reader);
            lab
        });
        reader.finish(lab)
    }

    fn find_errors(&self) -> Vec<(Path, Diagnostic)> {
        let mut errors = Vec::new();
        let classes: Vec<_> = self.roster.iter().map(Class::to_id).collect();
        let levels = self.levels.iter().map(u32::to_string).collect();
        let buffs = self.buffs.iter().map(|b| b.as_key().into()).collect();
        let gear = self.gear.iter().map(GearSet::to_id).collect();
        let bosses = self.bosses.iter().map(|boss| boss.name.clone()).collect();
        for (field, min, max, keys) in [
            ("roster", 1, MAX_CLASSES, classes),
            ("levels", 1, MAX_VARIANTS, levels),
            ("buffs", 1, MAX_VARIANTS, buffs),
            ("gear", 1, MAX_VARIANTS, gear),
            ("bosses", 0, MAX_VARIANTS, bosses),
        ] {
            let (path, count) = (Path::root().with_field(field), keys.len());
            if !(min..=max).contains(&count) {
                let cause = format!("`{field}` must have from {min} to {max} items, not {count}");
                errors.push((path, Diagnostic::error(cause)));
                continue;
            }
            for (index, key) in keys.iter().enumerate() {
                if keys[..index].contains(key) {
                    let error = Diagnostic::error(format!("`{field}` has `{key}` twice"));
                    let help = "results are keyed by name, so names must be unique";
                    errors.push((path.with_index(index), error.with_help(help)));
                }
            }
        }
        for (field, [min, max]) in [
            ("goals", self.goals.seconds),
            ("aims", self.aims.seconds),
            ("verdicts", self.verdicts.seconds),
        ] {
            if min >= max {
                let path = Path::root().with_field(field).with_field("seconds");
                let cause =
                    format!("`seconds` must be (min, max) with min < max, not ({min}, {max})");
                errors.push((path, Diagnostic::error(cause)));
            }
        }
        errors
    }

    /// Returns a copy with an empty adjustment table.
    pub fn without_adjustments(&self) -> Self {
        self.with_table(AdjustmentTable::default())
    }

    /// Returns a copy with the adjustments in `table`.
    pub fn with_table(&self, table: AdjustmentTable) -> Self {
        Self {
            table,
            ..self.clone()
        }
    }

    /// Returns the class with this [id](Class::to_id).
    pub fn find_class(&self, id: &str) -> Option<&Class> {
        self.roster.iter().find(|class| class.to_id() == id)
    }

    /// Returns the display name of the class with `id`, or `id` itself if there is none.
    pub fn get_class_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.find_class(id).map_or(id, |class| &class.name)
    }

    /// Whether `gear` is the id of the reference gear set, which has the tighter goals.
    pub fn is_reference(&self, gear: &str) -> bool {
        self.gear.first().is_some_and(|first| first.to_id() == gear)
    }

    /// Builds the reference character of `class` under `condition`, if the lab has that class and
    /// gear set.
    pub fn build_character(&self, class: &str, condition: &Condition) -> Option<Character> {
        let mut sets = self.gear.iter();
        let mut character = Character {
            class: self.find_class(class)?.clone(),
            gear: sets.find(|set| set.to_id() == condition.gear)?.clone(),
            buffs: condition.buffs,
            party: match condition.buffs {
                Buffs::Party => self.party.clone(),
                _ => Vec::new(),
            },
            adjustments: self.table.clone(),
            ..Character::default()
        };
        character.set_total_level(condition.level);
        Some(character)
    }
}

//! The import of EliteMobs boss files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy_fray::content::import::{Imported, Importer};
use bevy_fray::content::{Actor, Diagnostics, Level, SummonTrigger};
use bevy_fray::rules::elite::{MobFamily, WeaponFamily, WeaponMaterial};

pub const KEEPER: &str = "\
isEnabled: true
entityType: STRAY
name: '$bossLevel &bIce Keeper'
level: '30'
healthMultiplier: 7
damageMultiplier: '1.4'
isRegionalBoss: true
trails: SNOWFLAKE
onDeathCommands: []
mountedEntity: gone.yml
damageModifiers:
- material:TRIDENT,multiplier:2.0
- material=GOLDEN_AXE:multiplier=0.5
phases:
- last.yml:0.25
- Second.yml:0.6
powers:
- frost_cone.yml
- filename: ground_pound.yml
  difficultyID: [0, 1]
- private_script.yml
- summonable:summonType=ON_HIT:filename=mite.yml:amount=2:chance=0.1:spawnNearby=true
- {summonType: ON_DEATH, filename: mite.yml, inheritLevel: yes}
eliteScript:
  Freeze: &script
    Events: [EliteMobDamagedByPlayerEvent]
    Actions:
    - action: MESSAGE
      sValue: \"&cBrr\"
  Again: *script
";

/// Imports `text` as `keeper.yml`, with the files that [`KEEPER`] refers to.
pub fn import_boss(text: &str) -> Result<Imported, Diagnostics> {
    let files = BTreeMap::from(
        [
            ("keeper.yml", text),
            (
                "second.yml",
                "entityType: wither_skeleton\nname: &4Тёмный страж\npowers: meteor_shower.yml",
            ),
            ("last.yml", "isEnabled: true"),
            (
                "adds/mite.yml",
                "entityType: ENDERMITE\nlevel: dynamic\nhealthMultiplier: 0.25",
            ),
            ("broken.yml", "name: [a\nlevel: 1"),
        ]
        .map(|(path, text)| (PathBuf::from(path), text.to_owned())),
    );
    Importer::new(&files, files.keys().cloned()).import("keeper.yml".as_ref())
}

fn load_boss(imported: &Imported) -> Actor {
    Level::from_ron(&imported.text).unwrap().waves[0].spawns[0]
        .who
        .clone()
}

fn format_notes(imported: &Imported) -> String {
    imported
        .notes
        .iter()
        .map(|note| format!("{}\n", note.cause))
        .collect()
}

#[test]
fn import_preserves_stats_powers_phases_and_reinforcements() {
    let keeper = load_boss(&import_boss(KEEPER).unwrap());
    assert_eq!(
        (&*keeper.name, keeper.level, keeper.boss),
        ("Ice Keeper", 30, true)
    );
    assert_eq!(
        (keeper.health_multiplier, keeper.damage_multiplier),
        (7.0, 1.4)
    );
    assert!(keeper.mob.normalized && keeper.mob.family == MobFamily::Undead && keeper.mu.is_none());
    let modifiers: Vec<_> = keeper
        .mob
        .damage_modifiers
        .iter()
        .map(|m| (m.family, m.material, m.multiplier))
        .collect();
    assert_eq!(
        modifiers,
        [
            (WeaponFamily::Trident, None, 2.0),
            (WeaponFamily::Axe, Some(WeaponMaterial::Gold), 0.5)
        ]
    );
    let abilities: Vec<_> = keeper
        .abilities
        .iter()
        .map(|ability| &*ability.name)
        .collect();
    assert_eq!(abilities, ["Arrow", "Frost Cone", "Ground Pound"]);

    let [on_hit, on_death] = &keeper.reinforcements[..] else {
        panic!()
    };
    assert_eq!(
        (on_hit.on, on_hit.amount, on_hit.chance, on_hit.nearby),
        (SummonTrigger::Hit, 2, 0.1, true)
    );
    assert_eq!(
        (on_death.on, on_death.amount, on_death.inherit_level),
        (SummonTrigger::Death, 1, true)
    );
    let mite = &on_hit.who;
    assert_eq!(
        (
            &*mite.name,
            mite.dynamic_level,
            mite.health_multiplier,
            mite.damage_multiplier
        ),
        ("Mite", true, 0.25, 1.0)
    );

    let [second, last] = &keeper.phases[..] else {
        panic!()
    };
    assert_eq!(
        (second.at, second.name.as_deref(), last.at),
        (0.6, Some("Тёмный страж"), 0.25)
    );
    let second = keeper.with_phase(second);
    assert_eq!(
        (second.health_multiplier, second.reinforcements.len()),
        (1.0, 0)
    );
    assert_eq!(second.abilities.last().unwrap().name, "Meteor Shower");
}

#[test]
fn legacy_reinforcement_syntax_is_parsed() {
    let powers = "powers:
- summon:once:mite.yml
- summon:onHit:0.25:mite.yml
- summon:onCombatEnter:1,0,-2:mite.yml";
    let summons = load_boss(&import_boss(powers).unwrap()).reinforcements;
    let read: Vec<_> = summons.iter().map(|it| (it.on, it.chance)).collect();
    use SummonTrigger::*;
    assert_eq!(read, [(Once, 1.0), (Hit, 0.25), (CombatEnter, 1.0)]);
}

#[test]
fn unsupported_fields_are_reported() {
    let imported = import_boss(KEEPER).unwrap();
    for part in [
        "`trails`, `eliteScript`",
        "`gone.yml` was not found",
        "`private_script`",
    ] {
        assert!(
            format_notes(&imported).contains(part) && imported.text.contains(part),
            "{}",
            imported.text
        );
    }
    assert_eq!(imported.notes.len(), 3, "{}", imported.notes);
}

#[test]
fn formatting_variants_import_identically() {
    let clean = import_boss(KEEPER).unwrap().text;
    for variant in [
        format!("\u{feff}{KEEPER}"),
        KEEPER.replace('\n', "\r\n"),
        KEEPER.replace('\'', "\""),
    ] {
        assert_eq!(import_boss(&variant).unwrap().text, clean);
    }
}

#[test]
fn invalid_values_produce_warnings() {
    let text = "level: high\nhealthMultiplier: -3\ndamageMultiplier: 1e300\nentityType: SNIFFER\n\
                phases: [broken.yml:0.5, second.yml, last.yml:7]\npowers: [[], {a: b}, 'summon:once:x.yml']\nscale: {}\nlevl: 3";
    let imported = import_boss(text).unwrap();
    let boss = load_boss(&imported);
    assert_eq!(
        (boss.level, boss.health_multiplier, boss.phases.len()),
        (1, 1.0, 0)
    );
    assert_eq!(imported.notes.len(), 10, "{}", imported.notes);
}

#[test]
fn recursive_summon_is_truncated() {
    let imported =
        import_boss("powers:\n- {summonType: ON_DEATH, filename: keeper.yml, amount: 100}")
            .unwrap();
    let child = &load_boss(&imported).reinforcements[0].who;
    assert!(child.reinforcements.is_empty() && !child.boss);
    assert!(format_notes(&imported).contains("to limit recursion"));
}

#[test]
fn boss_name_is_escaped() {
    let imported = import_boss("name: \"a\\\"), practice: true, (\\n\"\n\"x\\n)\": 1").unwrap();
    assert_eq!(load_boss(&imported).name, "a\"), practice: true, (");
    assert!(!Level::from_ron(&imported.text).unwrap().practice);
}

#[test]
fn nesting_is_limited_and_aliases_are_not_expanded() {
    let doubling: String = (0..50)
        .map(|n| format!("k{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1))
        .collect();
    assert!(import_boss(&format!("k0: &a0 x\n{doubling}powers: *a50")).is_ok());
    let chain: String = (0..500)
        .map(|n| format!("k{}: &a{} [*a{n}]\n", n + 1, n + 1))
        .collect();
    for deep in [
        format!("k0: &a0 x\n{chain}"),
        "- ".repeat(100_000),
        "[".repeat(100_000),
    ] {
        assert!(import_boss(&deep).unwrap_err()[0].span.is_some());
    }
}

//! Compares the rules with test vectors from the original games: see `tests/vectors/README.md`.

#[path = "conformance/elite.rs"]
mod elite;
#[path = "conformance/elite_hits.rs"]
mod elite_hits;
#[path = "conformance/mu.rs"]
mod mu;

use std::{env, fs, path::PathBuf};

use bevy::prelude::*;
use bevy_fray::prelude::*;

/// Checks one line of a vector file, and describes any mismatch.
type Check = fn(&str) -> Result<(), String>;

#[test]
fn mu_vectors_match_expected_results() {
    replay_file("mu.jsonl", mu::check_case);
}

#[test]
fn elite_vectors_match_expected_results() {
    replay_file("elite.jsonl", elite::check_case);
}

#[test]
fn invalid_vector_files_are_rejected() {
    let assert_rejected = |text: &str, check: Check, cause: &str| {
        let error = replay_cases(text, check).unwrap_err();
        assert!(error.contains(cause), "{error}");
    };
    let elite = r#"{"id":"a","fn":"player_max_health","in":{"armor_skill_level":2},"expect":22}"#;
    assert_eq!(replay_cases(elite, elite::check_case), Ok(1));
    for (good, bad, cause) in [
        ("22", "22.001", "expected 22.001"),
        ("player_max_health", "luck", "unknown variant `luck`"),
        (":2}", r#":2,"luck":1}"#, "unknown field `luck`"),
        (r#""id""#, r#""luck":1,"id""#, "unknown field `luck`"),
    ] {
        assert_rejected(&elite.replace(good, bad), elite::check_case, cause);
    }

    let mu = r#"{"id":"a","kind":"hit_chance","group":"g","attacker":{},"defender":{},"context":{"attacker":"player","defender":"player"},"expect":{"hit_chance":0.03}}"#;
    assert_eq!(replay_cases(mu, mu::check_case), Ok(1));
    for (good, bad, cause) in [
        ("0.03", "0.04", "expected 0.04"),
        (r#":"hit_chance""#, r#":"luck""#, "unknown variant `luck`"),
        ("{}", r#"{"luck":1}"#, "unknown field `luck`"),
    ] {
        assert_rejected(&mu.replace(good, bad), mu::check_case, cause);
    }
    assert_rejected(" \n", mu::check_case, "no cases");
}

fn replay_file(name: &str, check: Check) {
    let bundled = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors");
    let path = PathBuf::from(env::var_os("FRAY_VECTORS").unwrap_or(bundled.into())).join(name);
    let text = fs::read_to_string(&path).map_err(|error| error.to_string());
    match text.and_then(|text| replay_cases(&text, check)) {
        Ok(cases) => println!("{}: all {cases} cases pass", path.display()),
        Err(error) => panic!("{}: {error}", path.display()),
    }
}

/// Returns the number of cases, or every failure.
fn replay_cases(text: &str, check: Check) -> Result<usize, String> {
    let cases = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let cases: Vec<_> = cases.filter(|(_, line)| !line.trim().is_empty()).collect();
    let failures: Vec<_> = cases
        .iter()
        .filter_map(|(number, line)| Some(format!("line {number}: {}", check(line).err()?)))
        .collect();
    match (cases.len(), failures.len()) {
        (0, _) => Err("there are no cases".into()),
        (all, 0) => Ok(all),
        (all, failed) => Err(format!("{failed} of {all} failed\n{}", failures.join("\n"))),
    }
}

/// Resolves one traced attack between two new combatants in a real app.
fn resolve_attack(
    rules: CombatRules,
    attacker: impl Bundle,
    target: impl Bundle,
    attack: impl FnOnce(Entity, Entity) -> Attack,
) -> HitResolved {
    let mut app = App::new();
    app.insert_resource(rules)
        .add_plugins(CombatPlugin::new(Update));
    let world = app.world_mut();
    let attack = attack(world.spawn(attacker).id(), world.spawn(target).id());
    world.write_message(attack.traced());
    app.update();
    let mut outcomes = app.world_mut().resource_mut::<Messages<HitResolved>>();
    outcomes.drain().next().expect("the attack is answered")
}

//! The form for reflected values.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_fray::{
    arena::ui::Form,
    content::{Actor, Phase, document::Path},
    rules::{
        Symbol,
        elite::{EliteSkill, MobFamily},
    },
    stats::{Condition, Modifier, ResourcePool},
};

use crate::game::Game;

#[derive(Resource)]
struct FormState {
    actor: Actor,
    changes: Vec<String>,
}

fn open_form(actor: Actor, fields: &'static [&'static str]) -> Game {
    let draw = move |mut contexts: EguiContexts, mut edited: ResMut<FormState>| {
        let area = egui::Area::new("form".into()).fixed_pos([700.0, 20.0]);
        area.show(contexts.ctx_mut().unwrap(), |ui| {
            ui.set_width(400.0);
            let form = Form::new(Path::root().with_field("hero")).with_fields(fields);
            let change = form.show(ui, &mut edited.actor);
            edited.changes.extend(change.map(|path| path.to_string()));
        });
    };
    let mut game = Game::new();
    let changes = Vec::new();
    game.app.insert_resource(FormState { actor, changes });
    game.app.add_systems(EguiPrimaryContextPass, draw);
    game.run_frames(5);
    game
}

#[test]
fn number_field_clamps_value_and_ignores_invalid_text() {
    use KeyCode::*;
    let mut game = open_form(
        Actor {
            level: 77,
            ..default()
        },
        &["level"],
    );
    game.click_text("77");
    for key in [KeyN, KeyA, KeyN, Enter] {
        game.tap_key(key);
    }
    assert!(game.get_resource::<FormState>().changes.is_empty());

    game.click_text("77");
    for key in [Digit9, Digit9, Digit9, Digit9, Enter] {
        game.tap_key(key);
    }
    assert_eq!(game.get_resource::<FormState>().actor.level, 1000);
    assert_eq!(game.get_resource::<FormState>().changes, ["hero.level"]);
}

#[test]
fn list_field_adds_and_removes_default_item() {
    let mut game = open_form(Actor::default(), &["phases"]);
    game.click_text("Add");
    assert_eq!(
        game.get_resource::<FormState>().actor.phases,
        [Phase::default()]
    );
    game.click_text("×");
    assert_eq!(game.get_resource::<FormState>().actor.phases, []);
    assert_eq!(game.get_resource::<FormState>().changes, ["hero.phases"; 2]);
}

#[test]
fn added_phases_descend_and_double_click_removes_one() {
    let mut game = open_form(Actor::default(), &["phases"]);
    let get_thresholds = |game: &Game| {
        Vec::from_iter(
            game.get_resource::<FormState>()
                .actor
                .phases
                .iter()
                .map(|phase| phase.at),
        )
    };
    let add_position = game.locate_text("Add");
    for _ in 0..3 {
        game.click_at(add_position);
    }
    assert_eq!(get_thresholds(&game), [0.5, 0.25, 0.125]);

    let remove_position = vec2(game.locate_text("×").x, game.locate_text("+ 1.").y);
    game.click_at(remove_position);
    game.click_at(remove_position);
    assert_eq!(get_thresholds(&game), [0.25, 0.125]);
}

#[test]
fn nested_variant_is_selected_from_menu() {
    let mut game = open_form(Actor::default(), &["mob"]);
    game.click_text("+ Mob");
    game.click_text("Other");
    game.click_text("Undead");
    assert_eq!(
        game.get_resource::<FormState>().actor.mob.family,
        MobFamily::Undead
    );
    assert_eq!(
        game.get_resource::<FormState>().changes,
        ["hero.mob.family"]
    );
}

#[test]
fn map_field_inserts_key() {
    let adventurer = Some(default());
    let mut game = open_form(
        Actor {
            adventurer,
            ..default()
        },
        &["adventurer"],
    );
    game.click_text("+ Adventurer");
    let skills = game.locate_text("Skills");
    game.click_at(vec2(game.locate_text("Add").x, skills.y));
    game.click_text("Maces");
    let edited = game.get_resource::<FormState>();
    assert_eq!(edited.actor.get_skill_level(EliteSkill::Maces), 1);
    assert_eq!(edited.changes, ["hero.adventurer.skills"]);
}

#[test]
fn symbol_is_editable_as_map_key_and_list_item() {
    let mut game = open_form(Actor::default(), &["pools"]);
    game.click_text("Add a name");
    for key in [KeyCode::KeyK, KeyCode::KeyI, KeyCode::Enter] {
        game.tap_key(key);
    }
    let pools = &game.get_resource::<FormState>().actor.pools;
    assert_eq!(
        *pools,
        [(Symbol::new("ki"), ResourcePool::default())].into()
    );

    let mut game = open_form(Actor::default(), &["tags"]);
    game.click_text("Add");
    // A click behind the text puts the cursor at its end.
    game.click_at(game.locate_text("name") + vec2(40.0, 0.0));
    game.tap_key(KeyCode::KeyS);
    let state = game.get_resource::<FormState>();
    assert_eq!(state.actor.tags, [Symbol::new("names")]);
    assert_eq!(state.changes, ["hero.tags", "hero.tags[0]"]);
}

#[test]
fn nested_condition_is_added() {
    let modifiers = vec![Modifier::default().with_condition(Condition::Not(Vec::new()))];
    let mut game = open_form(
        Actor {
            modifiers,
            ..default()
        },
        &["modifiers"],
    );
    for label in ["+ Modifiers", "+ 1.", "+ When"] {
        game.click_text(label);
    }
    // The last button is that of `Not`.
    game.click_text("Add");
    let when = &game.get_resource::<FormState>().actor.modifiers[0].when;
    assert_eq!(*when, [Condition::Not(vec![Condition::TargetBelow(1.0)])]);
}

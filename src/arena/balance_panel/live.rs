//! Loads the arena's balance history and applies its active table to fights.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;

use super::panel::Panel;
use crate::arena::{
    fight::{Origin, StartFight},
    storage::Storage,
    ui::Toasts,
};
use crate::balance::history::{ActiveTable, Store, TableSource};
use crate::balance::live::{LiveBalance, LiveBalancePlugin, Notice};
use crate::balance::{Lab, Timestamp};
use crate::content::{Character, Level};
use crate::encounter::{EncounterCommand, EncounterState, Pilot, Scenario};

pub(super) fn plugin(app: &mut App) {
    let store = open_store(app.world().resource::<Storage>());
    app.add_plugins(LiveBalancePlugin)
        .insert_resource(LiveBalance::new(Lab::standard, store, get_timestamp))
        .add_systems(First, rebalance_new_fights)
        .add_systems(Update, (show_notices, attach_last_played));
}

/// Opens the history file that `fray tune`, `fray report` and `fray history` use.
#[cfg(not(target_arch = "wasm32"))]
fn open_store(storage: &Storage) -> Store {
    let path = storage.get_path(Store::FILE_NAME);
    path.map_or_else(|_| Store::in_memory(), Store::at)
}

#[cfg(target_arch = "wasm32")]
fn open_store(storage: &Storage) -> Store {
    struct BrowserShelf(Storage);

    impl crate::balance::history::Shelf for BrowserShelf {
        fn get_location(&self) -> String {
            self.0.describe_location(Store::FILE_NAME)
        }

        fn read(&self, limit: usize) -> std::io::Result<Option<Vec<u8>>> {
            self.0.read(Store::FILE_NAME, limit)
        }

        fn write(&self, text: &str) -> std::io::Result<()> {
            self.0.write(Store::FILE_NAME, text)
        }
    }

    Store::from_shelf(BrowserShelf(storage.clone()))
}

fn get_timestamp() -> Timestamp {
    cfg_select! {
        target_arch = "wasm32" => {
            Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
        }
        _ => Timestamp::now(),
    }
}

/// Applies the active table to the class characters of `level`: that of the history next to
/// `level_path` if it has a version, or else the arena's. Returns `None` without a class character.
pub(in crate::arena) fn apply_active_table(
    balance: &LiveBalance,
    level: &mut Level,
    level_path: Option<&Path>,
) -> Option<TableSource> {
    let beside = level_path.and_then(load_table_beside);
    (beside.as_ref().unwrap_or(balance.active_table())).apply_to_level(level)
}

#[cfg(not(target_arch = "wasm32"))]
fn load_table_beside(level_path: &Path) -> Option<ActiveTable> {
    let table = ActiveTable::load_beside(level_path);
    table.inspect_err(|error| warn!("{error}")).ok()?
}

#[cfg(target_arch = "wasm32")]
fn load_table_beside(_: &Path) -> Option<ActiveTable> {
    None
}

/// Returns `scenario` with the active table, or `None` if it is unchanged. The table is stored in
/// the level, so replays include it.
fn rebalance_scenario(
    scenario: &Scenario,
    origin: &Origin,
    balance: &LiveBalance,
) -> Option<(Arc<Scenario>, TableSource)> {
    let level_path = match origin {
        // A replay and a cell of the matrix have a fixed table. The sandbox applies the table itself.
        Origin::Replay(_) | Origin::Balance | Origin::Sandbox => return None,
        Origin::File(path) => Some(path.as_path()),
        _ => None,
    };
    let mut level = scenario.level.clone();
    let source = apply_active_table(balance, &mut level, level_path)?;
    (level != scenario.level).then(|| (Scenario::new(level), source))
}

fn rebalance_new_fights(
    mut starts: MessageMutator<StartFight>,
    balance: Res<LiveBalance>,
    mut toasts: ResMut<Toasts>,
) {
    for start in starts.read() {
        let rebalanced = rebalance_scenario(&start.scenario, &start.origin, &balance);
        if let Some((scenario, source)) = rebalanced {
            start.scenario = scenario;
            if start.origin != Origin::Backdrop {
                toasts.show_info(source.without_path().to_string());
            }
        }
    }
}

fn show_notices(
    mut notices: MessageReader<Notice>,
    balance: Res<LiveBalance>,
    mut fights: Query<(&mut EncounterState, &Origin)>,
    mut toasts: ResMut<Toasts>,
) {
    for notice in notices.read() {
        match notice {
            Notice::Failed(_) | Notice::Rejected { .. } => toasts.show_error(notice.to_string()),
            _ => toasts.show_info(notice.to_string()),
        }
        for (mut encounter, origin) in &mut fights {
            if matches!(notice, Notice::Changed { .. })
                && encounter.ending().is_none()
                && let Some((scenario, _)) =
                    rebalance_scenario(encounter.scenario(), origin, &balance)
            {
                encounter.queue_command(EncounterCommand::Reload(scenario));
            }
        }
    }
}

/// Fills the report form with the last played character.
fn attach_last_played(
    fights: Query<&EncounterState, Added<EncounterState>>,
    panel: Option<ResMut<Panel>>,
    balance: Res<LiveBalance>,
    mut played: Local<Option<Character>>,
) {
    for encounter in (fights.iter()).filter(|fight| *fight.pilot() == Pilot::Player) {
        let hero = &encounter.scenario().level.hero;
        *played = hero.character.clone().or(played.take());
    }
    if let Some(mut panel) = panel
        && let Some(character) = played.take()
    {
        panel.form.set_character(balance.lab(), &character);
    }
}

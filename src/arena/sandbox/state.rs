//! The sandbox's state, and the systems that apply it to the fight.

use bevy::{math::DVec2, prelude::*};

use super::setup::{Setup, count_living_fighters};
use crate::arena::fight::{Origin, StartFight};
use crate::balance::history::{ActiveTable, TableSource};
use crate::balance::live::LiveBalance;
use crate::content::Diagnostics;
use crate::encounter::{ENEMY_TEAM, EncounterCommand, EncounterState, Pilot};

/// The minimum interval between updates of the fight while a slider is dragged.
const DRAG_SECONDS: f64 = 0.2;

/// The settings of the next spawn.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    /// The index in `Setup::actors`.
    pub kind: usize,
    pub count: u32,
    pub team: u32,
    /// A click on the floor spawns, instead of attacking.
    pub placing: bool,
    pub press_count: usize,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            kind: 1,
            count: 1,
            team: ENEMY_TEAM,
            placing: false,
            press_count: 0,
        }
    }
}

pub(super) fn is_sandbox(origin: Option<Single<&Origin>>) -> bool {
    origin.is_some_and(|origin| **origin == Origin::Sandbox)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    Hero,
    #[default]
    Spawn,
    Rules,
}

/// The sandbox's state. It persists until the app exits.
#[derive(Resource, Default)]
pub struct Sandbox {
    /// The setup that the panel edits. It is applied to the fight whenever it is valid.
    pub setup: Setup,
    /// Whether the panel is open.
    pub open: bool,
    /// The last valid setup, which the fight uses.
    applied: Setup,
    /// The balance table that was active at the latest change.
    table: ActiveTable,
    /// The source of the fight's balance table, if it has a class character.
    pub(super) table_source: Option<TableSource>,
    /// The invalid setup whose errors are in `problems`.
    pub(super) rejected: Option<Setup>,
    pub(super) problems: Diagnostics,
    /// During a drag, no change is applied before this real time, in seconds.
    hold_until: f64,
    pub(super) dragging: bool,
    pub(super) tab: Tab,
    pub(super) brush: Brush,
    /// The spawns that are deferred until their actor is in the scenario, with their positions.
    pub(super) spawns: Vec<(Brush, DVec2)>,
}

impl Sandbox {
    pub(super) fn revert_setup(&mut self) {
        self.setup = self.applied.clone();
        self.brush.kind = self.brush.kind.min(self.setup.actors.len() - 1);
    }
}

pub(super) fn start_sandbox(
    mut sandbox: ResMut<Sandbox>,
    mut starts: MessageWriter<StartFight>,
    balance: Res<LiveBalance>,
) -> Result {
    sandbox.revert_setup();
    sandbox.table = balance.active_table().clone();
    let (setup, table_source) = sandbox.applied.apply_table(&sandbox.table);
    sandbox.table_source = table_source;
    sandbox.open = true;
    starts.write(StartFight {
        scenario: setup.build_scenario()?.0,
        seed: None,
        pilot: Pilot::Player,
        origin: Origin::Sandbox,
    });
    Ok(())
}

pub(super) fn apply_setup(
    mut sandbox: ResMut<Sandbox>,
    mut encounter: Single<&mut EncounterState>,
    time: Res<Time<Real>>,
    balance: Res<LiveBalance>,
) {
    let (sandbox, now) = (&mut *sandbox, time.elapsed_secs_f64());
    if sandbox.dragging && now < sandbox.hold_until {
        return;
    }
    let mut scenario = encounter.scenario().clone();
    let previous = sandbox.rejected.as_ref().unwrap_or(&sandbox.applied);
    if sandbox.setup != *previous || sandbox.table != *balance.active_table() {
        (sandbox.setup).follow_hero_level(
            previous.get_elite_level(),
            &count_living_fighters(&encounter),
        );
        sandbox.table = balance.active_table().clone();
        let (setup, table_source) = sandbox.setup.apply_table(&sandbox.table);
        sandbox.hold_until = now + DRAG_SECONDS;
        (sandbox.rejected, sandbox.problems) = match setup.build_scenario() {
            Ok((prepared, warnings)) => {
                scenario = prepared;
                encounter.queue_command(EncounterCommand::Reload(scenario.clone()));
                sandbox.applied = sandbox.setup.clone();
                sandbox.table_source = table_source;
                (None, warnings)
            }
            Err(errors) => (Some(sandbox.setup.clone()), errors),
        };
    }
    for (brush, at) in sandbox.spawns.drain(..) {
        let (count, team) = (brush.count, brush.team);
        if let (None, Some(&blueprint)) = (&sandbox.rejected, scenario.extras().get(brush.kind)) {
            encounter.queue_command(EncounterCommand::Spawn {
                blueprint,
                count,
                at,
                team,
            });
        }
    }
}

//! The results of a fight, and the campaign progress that it adds.

use bevy::prelude::*;
use std::{collections::BTreeMap, sync::Arc};

use super::Origin;
use crate::{
    arena::{
        campaign::{Campaign, ChapterLevel},
        progress::{ChapterRecord, Progress},
        screen::Screen,
    },
    combat::XpGained,
    encounter::{
        DamageStatistics, EncounterState, EncounterSystems, Ending, Pilot, Replay, Scenario,
        Verdict,
    },
    rules::elite::EliteSkill,
};

pub(super) fn plugin(app: &mut App) {
    let ticks = RunFixedMainLoopSystems::FixedMainLoop.run_if(not(is_replay_abandoned));
    let record = record_progress.after(EncounterSystems::React);
    app.add_systems(OnEnter(Screen::Results), record_or_restore_results)
        .add_systems(FixedPostUpdate, record)
        .configure_sets(RunFixedMainLoop, ticks);
}

/// A component of a finished fight: the data of the results screen. The fight's replay inherits it,
/// and so returns to the same results.
#[derive(Component, Clone)]
pub struct FightResults {
    /// The level that was played.
    pub scenario: Arc<Scenario>,
    /// The origin of the original fight.
    pub origin: Origin,
    /// The controller of the hero in the original fight.
    pub pilot: Pilot,
    /// The verdict and the duration.
    pub ending: Ending,
    /// The damage dealt and taken.
    pub statistics: DamageStatistics,
    /// The number of waves that spawned.
    pub wave_count: usize,
    /// What the fight added to the campaign. `None` unless the player controlled a chapter's hero.
    pub rewards: Option<FightRewards>,
    /// The recording, or `None` if the fight was modified while it ran.
    pub replay: Option<Replay>,
    /// Whether `replay` has been saved.
    pub is_replay_saved: bool,
}

impl FightResults {
    /// Returns whether a fight from `origin` is the replay of this one.
    pub(super) fn is_replayed_by(&self, origin: &Origin) -> bool {
        *origin == Origin::Replay(Some(self.ending))
    }
}

fn record_or_restore_results(
    mut commands: Commands,
    fight: Single<(Entity, &EncounterState, &mut Origin)>,
    previous: Single<(Option<&FightRewards>, Option<&FightResults>), With<Origin>>,
) {
    let ((entity, encounter, mut origin), (rewards, inherited)) = (fight.into_inner(), *previous);
    if let Some(inherited) = inherited {
        *origin = inherited.origin.clone();
    } else if let Some(&ending) = encounter.ending() {
        commands.entity(entity).insert(FightResults {
            scenario: encounter.scenario().clone(),
            origin: origin.clone(),
            pilot: encounter.pilot().clone(),
            ending,
            statistics: encounter.statistics().cloned().unwrap_or_default(),
            wave_count: encounter.wave_count(),
            rewards: rewards.cloned(),
            replay: Replay::from_encounter(encounter),
            is_replay_saved: false,
        });
    }
}

/// A replay that was left before its end must not continue behind the results.
fn is_replay_abandoned(screen: Res<State<Screen>>, fights: Query<&EncounterState>) -> bool {
    *screen == Screen::Results && fights.iter().any(|encounter| encounter.ending().is_none())
}

/// Returns the player-facing name of `verdict`.
pub fn get_verdict_label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Victory => "Victory",
        Verdict::Defeat => "Defeat",
        Verdict::Draw => "Draw",
        Verdict::Timeout => "Out of time",
    }
}

/// A component of a player-controlled chapter fight: what the fight added to [`Progress`].
#[derive(Component, Clone, Debug, Default)]
pub struct FightRewards {
    /// The XP gained, by skill.
    pub skills: BTreeMap<EliteSkill, SkillGain>,
    /// Whether this is the chapter's first victory, which grants its gear.
    pub is_first_victory: bool,
    is_result_recorded: bool,
}

/// The XP that one fight added to one of the player's own skills.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkillGain {
    /// The XP that the fight added.
    pub gained_xp: u64,
    /// The skill's XP since level 1, with `gained_xp`.
    pub total_xp: u64,
}

fn record_progress(
    mut commands: Commands,
    fight: Single<(Entity, &EncounterState, &Origin, Option<&FightRewards>)>,
    mut gains: MessageReader<XpGained>,
    campaign: Res<Campaign>,
    mut progress: ResMut<Progress>,
) {
    let (entity, encounter, origin, rewards) = *fight;
    let is_recorded = rewards.is_some_and(|rewards| rewards.is_result_recorded);
    let (Origin::Chapter(key), Pilot::Player, Some(hero), false) =
        (origin, encounter.pilot(), encounter.get_hero(), is_recorded)
    else {
        return gains.clear();
    };
    if gains.is_empty() && encounter.ending().is_none() {
        return;
    }
    let mut rewards = rewards.cloned().unwrap_or_default();
    for gain in gains.read().filter(|gain| gain.entity == hero.entity) {
        // The XP baseline is the first unfinished chapter's, so a later one cannot raise it.
        let is_reached =
            |chapter: &&ChapterLevel| chapter.key == *key || !chapter.is_done(&progress);
        if let Some(chapter) = campaign.0.iter().find(is_reached) {
            progress.add_xp(gain.skill, gain.xp, &chapter.level.hero);
            let skill = rewards.skills.entry(gain.skill).or_default();
            skill.gained_xp = skill.gained_xp.saturating_add(gain.xp);
            skill.total_xp = progress.xp.get(&gain.skill).copied().unwrap_or(0);
        }
    }
    if let Some(ending) = encounter.ending() {
        let result = ChapterRecord {
            victory: (ending.verdict == Verdict::Victory).then_some(ending.seconds),
            wave: encounter.wave_count() as u32,
        };
        rewards.is_first_victory = progress.record_result(key, result);
        rewards.is_result_recorded = true;
    }
    commands.entity(entity).insert(rewards);
}

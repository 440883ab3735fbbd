//! The plugin and the order of its systems.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use super::{
    ApplyStatus, Attack, AttackDropped, CombatRules, CombatSystems, Died, EffectFired, Heal,
    Healed, HitResolved, Hits, LevelUp, Revive, Revived, StatCycleFound, Stats, StatusChanged,
    Timeline, TraceHits, TriggerLimitReached, TriggerRegistry, XpGained, experience,
    extensions::CombatSchedule, fight, observers, reflection, regeneration, runtime::RuntimeSlot,
    stages, tick, watch,
};

/// Resolves [`Attack`]s, in [`FixedPostUpdate`] unless given another schedule.
///
/// With the default, an attack sent in `FixedUpdate` is resolved in the same tick, and one sent in
/// `Update` in the next.
pub struct CombatPlugin {
    schedule: InternedScheduleLabel,
}

impl CombatPlugin {
    /// Creates the plugin with its systems in `schedule`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }
}

impl Default for CombatPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for CombatPlugin {
    fn build(&self, app: &mut App) {
        use CombatSystems as Set;

        if !app.world().contains_resource::<Timeline>() {
            app.insert_resource(Timeline::from_entropy());
        }
        app.insert_resource(Stats::new())
            .insert_resource(CombatSchedule(self.schedule))
            .init_resource::<CombatRules>()
            .init_resource::<TraceHits>()
            .init_resource::<Hits>()
            .init_resource::<TriggerRegistry>()
            .init_resource::<RuntimeSlot>()
            .init_resource::<tick::StatusCursor>()
            .add_message::<Attack>()
            .add_message::<AttackDropped>()
            .add_message::<HitResolved>()
            .add_message::<Died>()
            .add_message::<Heal>()
            .add_message::<Healed>()
            .add_message::<Revive>()
            .add_message::<Revived>()
            .add_message::<ApplyStatus>()
            .add_message::<StatusChanged>()
            .add_message::<EffectFired>()
            .add_message::<TriggerLimitReached>()
            .add_message::<StatCycleFound>()
            .add_message::<XpGained>()
            .add_message::<LevelUp>()
            .add_observer(fight::seed_dice)
            .add_plugins((reflection::plugin, watch::plugin));

        let order = (
            Set::Prepare,
            Set::SendAttacks,
            Set::Collect,
            Set::HitRoll,
            Set::Quality,
            Set::Defense,
            Set::SkillMultiplier,
            Set::BlockAndShield,
            Set::HealthCap,
            Set::Apply,
            Set::Aftermath,
        );
        let prepare = (
            fight::advance_clocks,
            regeneration::regenerate_pools,
            tick::run_scheduled_tasks,
        );
        let collect = (
            tick::prepare_hits,
            stages::collect_hits,
            stages::mark_conversions,
        );
        let multiply = (stages::apply_skill_multiplier, stages::apply_bonuses);
        let aftermath = (
            stages::schedule_retaliations,
            regeneration::interrupt_shield_recovery,
            stages::fire_kill_bonuses,
            tick::apply_aftermath,
            experience::award_xp,
            observers::notify_observers,
        );
        let systems = (
            prepare.chain().in_set(Set::Prepare),
            collect.chain().in_set(Set::Collect),
            stages::roll_hits.in_set(Set::HitRoll),
            stages::roll_quality.in_set(Set::Quality),
            stages::apply_defense.in_set(Set::Defense),
            multiply.chain().in_set(Set::SkillMultiplier),
            stages::apply_block_and_shield.in_set(Set::BlockAndShield),
            stages::apply_health_cap.in_set(Set::HealthCap),
            stages::apply_hits.in_set(Set::Apply),
            aftermath.chain().in_set(Set::Aftermath),
        );
        app.configure_sets(self.schedule, order.chain())
            .add_systems(self.schedule, systems)
            .add_systems(Last, tick::refresh_stats.after(Set::Aftermath));
    }
}

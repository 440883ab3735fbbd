//! One fighter striking another that stands still, over and over, through the real stages.

use bevy::{ecs::schedule::SingleThreadedExecutor, math::DVec2, prelude::*};

use crate::combat::{
    Absorption, Attack, Cause, Charge, CombatPlugin, CombatSystems, Combatant, ForcedDice, Health,
    HealthFloor, HitResolved, Outcome, ShieldDamage, Split, Stat, Stats,
};
use crate::content::Shape;
use crate::encounter::{
    Announcement, CastStarted, EncounterState, FightSetup, Scenario, StrikeLanded,
    action::Aim,
    blow::{Blow, Shot},
    turn::{Access, Turn},
    zone::Launch,
};
use crate::rules::Trace;

/// A probe strikes this often at most.
const STRIKES: u32 = 400;
/// The ticks in which the two arrive, take up their weapons and get their statuses.
const WARM_UP: u32 = 3;

/// Which strike, on whom.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub attacker: usize,
    pub target: usize,
    pub ability: usize,
    /// With one that the move does not have, nothing is struck.
    pub strike: usize,
    /// The share of its health that the target starts with.
    pub health: f64,
    /// Fixed dice, until the target falls. Without them, it is refilled for each strike.
    pub forced: Option<ForcedDice>,
}

/// What came of a [`Trial`].
#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The target's health and SD before the first hit.
    pub pools: [f64; 2],
    /// The target's Elite level.
    pub level: u32,
    pub first: Split,
    pub trace: Trace,
    pub attempts: u32,
    pub landed: u32,
    pub damage: f64,
    /// The hits that kill it, or end its phase. `None` if no number does.
    pub to_kill: Option<f64>,
}

#[derive(Component)]
struct Probe {
    trial: Trial,
    ticks: u32,
    last: Split,
    findings: Findings,
}

/// A world in which nobody moves or decides, and no time passes.
pub(super) struct Bench(App);

impl Bench {
    pub fn new(stages: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let sending = (strike, fix_dice)
            .chain()
            .in_set(CombatSystems::SendAttacks);
        app.add_plugins(CombatPlugin::default())
            .add_message::<CastStarted>()
            .add_message::<StrikeLanded>()
            .add_message::<Announcement>()
            .add_systems(
                FixedPostUpdate,
                (sending, record.after(CombatSystems::Aftermath)),
            );
        stages(&mut app);
        app.finish();
        app.cleanup();
        let single = |schedule: &mut Schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        };
        app.edit_schedule(FixedPostUpdate, single)
            .edit_schedule(First, single);
        Self(app)
    }

    pub fn run(&mut self, trials: Vec<(std::sync::Arc<Scenario>, Trial)>) -> Vec<Findings> {
        let world = self.0.world_mut();
        let start = |(scenario, trial)| {
            let probe = Probe {
                trial,
                ticks: 0,
                last: default(),
                findings: default(),
            };
            world
                .spawn((FightSetup::new(scenario, 1).bundle(), probe))
                .id()
        };
        let fights: Vec<Entity> = trials.into_iter().map(start).collect();
        for _ in 0..WARM_UP + STRIKES {
            world.run_schedule(First);
            world.run_schedule(FixedPostUpdate);
            world.clear_trackers();
        }
        let finish = |fight| {
            let findings = conclude(world, fight).unwrap_or_default();
            crate::encounter::end_fight(world, fight);
            findings
        };
        fights.into_iter().map(finish).collect()
    }
}

/// A target that still stands needs as many more of the last hit as its pools hold.
fn conclude(world: &World, fight: Entity) -> Option<Findings> {
    let Probe {
        trial,
        last,
        findings,
        ..
    } = world.get::<Probe>(fight)?;
    let target = world
        .get::<EncounterState>(fight)?
        .fighters()
        .get(trial.target)?
        .entity;
    let max_health = world
        .resource::<Stats>()
        .get_breakdown(target, Stat::MaxHealth);
    // The floor keeps its share of a maximum that modifiers have changed.
    let floor = world
        .get::<HealthFloor>(target)
        .map_or(0.0, |floor| floor.0 * (max_health.value / max_health.base));
    let health = world.get::<Health>(target)?.current - floor;
    let shield = world
        .get::<ShieldDamage>(target)
        .map_or(0.0, |shield| shield.current);
    let absorption = world.get::<Absorption>(target).map_or(0.0, |pool| pool.0);
    let more = ((health + shield + absorption) / last.total()).min(health / last.health);
    let estimate = f64::from(findings.attempts) + (more - 1e-9).ceil();
    Some(Findings {
        to_kill: findings
            .to_kill
            .or(estimate.is_finite().then_some(estimate)),
        ..findings.clone()
    })
}

fn strike(mut probes: Query<(Entity, &mut EncounterState, &mut Probe)>, mut world: Access) {
    for (fight, mut field, mut probe) in &mut probes {
        let mut turn = Turn::new(fight, &mut field, &mut world);
        let trial = probe.trial;
        match probe.ticks {
            0 => turn.begin(),
            1 => {
                let weapon = turn.blueprint(trial.attacker).moves[trial.ability].weapon;
                if let Some(weapon @ 1..) = weapon {
                    turn.state.fighters[trial.attacker].weapon = weapon;
                    turn.outfit(trial.attacker, crate::encounter::outfit::Outfitting::Reset);
                }
            }
            2 => {
                probe.findings.pools = turn.restore(trial);
                probe.findings.level = turn.state.fighters[trial.target].level;
            }
            _ if probe.findings.to_kill.is_some() => {}
            _ => {
                if trial.forced.is_none() {
                    turn.restore(trial);
                }
                turn.refill(trial.attacker);
                turn.strike_once(trial);
            }
        }
        probe.ticks += 1;
    }
}

impl Turn<'_, '_, '_> {
    /// Gives the target the health and SD that it starts with.
    fn restore(&mut self, trial: Trial) -> [f64; 2] {
        self.refill(trial.target);
        let vitals = self
            .world
            .vitals
            .get_mut(self.state.fighters[trial.target].entity);
        vitals.map_or([0.0; 2], |(mut health, shield)| {
            health.current *= trial.health;
            [health.current, shield.map_or(0.0, |shield| shield.current)]
        })
    }

    /// At full charge and full draw, on the main target, at the centre of any blast.
    fn strike_once(&mut self, trial: Trial) {
        let blueprint = self.blueprint(trial.attacker);
        let ability = &blueprint.moves[trial.ability].ability;
        let Some(strike) = ability.strikes.get(trial.strike) else {
            return;
        };
        let user = self.state.fighters[trial.attacker].to_ref(trial.attacker);
        if let Ok((_, mut charge, _)) = self.world.hands.get_mut(user.entity) {
            *charge = Charge::default();
        }
        let (radius, launched) = match strike.shape {
            Shape::Projectile(missile) => (missile.blast, self.world.capture.launch(user.entity)),
            Shape::Circle(radius) if strike.falloff => (radius, None),
            _ => (0.0, None),
        };
        let shot = launched.map(|(captured, dice)| Shot {
            captured,
            dice,
            cause: Cause::Attack,
            multiplier: 1.0,
        });
        let blow = Blow {
            user,
            source: blueprint.get_source(trial.ability, trial.strike),
            launch: Launch {
                aim: Aim {
                    point: DVec2::ZERO,
                    target: None,
                },
                combo: false,
                strength: 1.0,
                drawn_for: ability.draw,
            },
            from: self.state.fighters[trial.attacker].position,
            extra_target: false,
            blast: (0.0, radius),
            shot: shot.as_ref(),
        };
        self.deal(&blow, strike, trial.target);
    }
}

fn fix_dice(
    mut attacks: MessageMutator<Attack>,
    fighters: Query<&Combatant>,
    probes: Query<&Probe>,
) {
    for attack in attacks.read() {
        let fight = fighters
            .get(attack.target)
            .ok()
            .and_then(|target| target.fight);
        if let Some(probe) = fight.and_then(|fight| probes.get(fight).ok())
            && let Some(forced) = probe.trial.forced
        {
            attack.forced = forced;
            attack.traced = probe.findings.attempts == 0;
        }
    }
}

fn record(mut hits: MessageReader<HitResolved>, mut probes: Query<(&EncounterState, &mut Probe)>) {
    for hit in hits.read() {
        let Some((field, mut probe)) = hit.fight.and_then(|fight| probes.get_mut(fight).ok())
        else {
            continue;
        };
        let Probe {
            trial,
            last,
            findings,
            ..
        } = &mut *probe;
        if hit.target != field.fighters()[trial.target].entity || findings.to_kill.is_some() {
            continue;
        }
        if hit.cause == Cause::Attack {
            if findings.attempts == 0 {
                findings.first = hit.damage;
                findings.trace = hit.trace.as_deref().cloned().unwrap_or_default();
            }
            *last = hit.damage;
            findings.attempts += 1;
            findings.landed += u32::from(hit.outcome == Outcome::Landed);
            findings.damage += hit.damage.total();
        }
        if trial.forced.is_some()
            && (hit.flags.killed || hit.flags.refilled || hit.flags.reached_floor)
        {
            findings.to_kill = Some(findings.attempts.into());
        }
    }
}

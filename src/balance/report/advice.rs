//! Advice for a player, from simulating the attached character with one change at a time.

use serde::{Deserialize, Serialize};

use super::variants::{Variant, list_variants};
use super::{Against, Reading};
use crate::balance::{Check, DpsTarget, Lab, Language, Plan, Rotation, Score, Subject, localize};
use crate::content::Character;
use crate::encounter::{Estimate, Runner};

const MAX_TIPS: usize = 4;
/// The minimum relative gain in DPS, or in a duel's margin of victory, for a tip.
const MIN_GAIN: f64 = 0.02;

/// The answer to a report that is not confirmed, in the report's language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// One sentence that compares the attached character with the reference build.
    pub comparison: String,
    /// Changes that each improved the result: first those toward the reference build, then others.
    pub tips: Vec<Tip>,
    /// One sentence that gives the recommended rotation.
    pub skills: String,
}

/// One recommended change to a character, and its simulated effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tip {
    /// The change to make.
    pub action: String,
    /// The simulated effect of the change.
    pub effect: String,
}

impl Advice {
    /// Returns the comparison, each tip and the rotation, one sentence each.
    pub fn format_lines(&self) -> Vec<String> {
        let mut lines = vec![self.comparison.clone()];
        for Tip { action, effect } in &self.tips {
            lines.push(format!("{action}: {effect}."));
        }
        lines.push(self.skills.clone());
        lines
    }
}

pub(super) async fn compute_advice(
    lab: &Lab,
    mut own: Character,
    reading: &Reading,
    checks: &[Check],
    plan: &Plan,
    runner: &Runner,
) -> Option<Advice> {
    let (test, language) = (&reading.test, reading.language);
    // All characters have the player's level, so that only changeable properties differ.
    let mut condition = test.to_condition();
    condition.level = own.get_total_level();
    let mut reference_condition = condition.clone();
    reference_condition.gear = lab.gear.first()?.to_id();
    let reference = lab.build_character(&own.class.to_id(), &reference_condition)?;
    (own.adjustments, own.buffs) = (lab.table.clone(), test.buffs);
    if own.party.is_empty() {
        own.party = lab.party.clone();
    }
    let variants = list_variants(lab, &own, &reference, language);
    let class = &own.class.name;
    let mut characters = vec![&own, &reference];
    characters.extend(variants.iter().map(|variant| &variant.character));

    let (comparison, effects, rotation): (_, Vec<_>, _) = match &test.against {
        Against::Player(other) => {
            let other = other
                .as_ref()
                .filter(|other| **other != own.class.to_id() || test.class == **other);
            let other = other.or(find_worst_matchup(checks)).unwrap_or(&test.class);
            let opponent = lab.build_character(other, &condition)?;
            let to_pair = |character: &Character| [character.clone(), opponent.clone()];
            let pairs = characters.into_iter().map(to_pair).collect();
            let scores = lab
                .measure_duels(pairs, plan.duels, plan.seed, runner)
                .await;
            let [ours, theirs] = [0, 1].map(|at| scores[at].win_rate.value * 100.0);
            let opponent = &opponent.class.name;
            let comparison = localize!(
                language,
                "Against the reference {opponent} of your level, your character wins {ours:.0}% of duels, and the reference {class} {theirs:.0}%.",
                "Contra {opponent} de referencia de tu nivel, tu personaje gana el {ours:.0}% de los duelos, y {class} de referencia el {theirs:.0}%.",
                "Contra {opponent} de referência do seu nível, o seu personagem vence {ours:.0}% dos duelos, e {class} de referência {theirs:.0}%.",
            );
            let rotation = Rotation {
                priority: reference.class.rotation.clone(),
                cycle: reference.class.cycle.clone(),
            };
            let describe = |new| describe_duel_gain(&scores[0], new, language);
            (
                comparison,
                scores[2..].iter().map(describe).collect(),
                rotation,
            )
        }
        _ => {
            let Subject::Dps(target) = &checks.first()?.subject else {
                return None;
            };
            let to_setup = |character: &Character| (character.clone(), target.clone());
            let setups = characters.into_iter().map(to_setup).collect();
            let runs = plan.scale_run_count(0.05);
            let results = lab.measure_dps(setups, runs, plan.seed, runner).await;
            let monster = match target {
                DpsTarget::Pack => language.describe_pack(),
                _ => lab.find_monster(target).name.clone(),
            };
            let [ours, theirs] = [0, 1].map(|index| results[index].dps.value);
            let comparison = localize!(
                language,
                "On {monster}, your character deals {ours:.0} damage a second with its best skills, and the reference {class} of your level {theirs:.0}.",
                "Contra {monster}, tu personaje causa {ours:.0} de daño por segundo con sus mejores skills, y {class} de referencia de tu nivel {theirs:.0}.",
                "Contra {monster}, o seu personagem causa {ours:.0} de dano por segundo com as melhores skills, e {class} de referência do seu nível {theirs:.0}.",
            );
            let effects = results[2..]
                .iter()
                .map(|new| describe_dps_gain(results[0].dps, new.dps, language));
            (comparison, effects.collect(), results[0].rotation.clone())
        }
    };
    let mut helpful: Vec<_> = (variants.into_iter().zip(effects))
        .filter_map(|(variant, effect)| Some((variant, effect?)))
        .collect();
    helpful.sort_by(|(a, (a_gain, _)), (b, (b_gain, _))| {
        (b.toward_reference.cmp(&a.toward_reference)).then(b_gain.total_cmp(a_gain))
    });
    let tip = |(variant, (_, effect)): (Variant, _)| Tip {
        action: variant.action,
        effect,
    };
    Some(Advice {
        comparison,
        tips: helpful.into_iter().take(MAX_TIPS).map(tip).collect(),
        skills: describe_rotation(&rotation, language),
    })
}

/// Returns the opponent against which the tested class has the lowest win rate.
fn find_worst_matchup(checks: &[Check]) -> Option<&String> {
    let rates = checks.iter().filter_map(|check| match &check.subject {
        Subject::WinRate(other) => Some((other, check.value.value)),
        _ => None,
    });
    Some(rates.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}

/// Returns the gain and its description, if it is statistically significant.
fn describe_dps_gain(old: Estimate, new: Estimate, language: Language) -> Option<(f64, String)> {
    let gain = new.value / old.value.max(1.0) - 1.0;
    let (dps, percent) = (new.value, gain * 100.0);
    let effect = localize!(
        language,
        "{dps:.0} damage a second ({percent:+.0}%)",
        "{dps:.0} de daño por segundo ({percent:+.0}%)",
        "{dps:.0} de dano por segundo ({percent:+.0}%)",
    );
    (new.low > old.high && gain >= MIN_GAIN).then_some((gain, effect))
}

/// Returns the gain and its description. For a duel that is always lost, the margin of defeat
/// counts.
fn describe_duel_gain(old: &Score, new: &Score, language: Language) -> Option<(f64, String)> {
    let margin = |score: &Score| score.lost[1] - score.lost[0];
    let gain = margin(new) - margin(old);
    let effect = if new.win_rate.low > old.win_rate.high {
        let percent = new.win_rate.value * 100.0;
        localize!(
            language,
            "you win {percent:.0}%",
            "ganas el {percent:.0}%",
            "você vence {percent:.0}%"
        )
    } else if old.win_rate.value < 0.05 && gain >= MIN_GAIN {
        let [old, new] = [old, new].map(|score| score.lost[1] * 100.0);
        localize!(
            language,
            "you take {new:.0}% of the opponent's life and SD before you fall, instead of {old:.0}%",
            "quitas el {new:.0}% de la vida y el SD del rival antes de caer, en vez del {old:.0}%",
            "você tira {new:.0}% da vida e do SD do adversário antes de cair, em vez de {old:.0}%",
        )
    } else {
        return None;
    };
    Some((gain, effect))
}

fn describe_rotation(rotation: &Rotation, language: Language) -> String {
    let separator = language.select_text([", then ", ", luego ", ", depois "]);
    let (priority, cycle) = (rotation.priority.join(", "), rotation.cycle.join(separator));
    match (priority.is_empty(), cycle.is_empty()) {
        (true, true) => localize!(
            language,
            "Skills: use each as soon as it is ready.",
            "Skills: usa cada una en cuanto esté lista.",
            "Skills: use cada uma assim que estiver pronta.",
        ),
        (false, true) => localize!(
            language,
            "Skills: use the first that is ready of {priority}.",
            "Skills: usa la primera que esté lista entre {priority}.",
            "Skills: use a primeira que estiver pronta entre {priority}.",
        ),
        (true, false) => localize!(
            language,
            "Skills: chain {cycle}.",
            "Skills: encadena {cycle}.",
            "Skills: encadeie {cycle}.",
        ),
        (false, false) => localize!(
            language,
            "Skills: chain {cycle}; otherwise use the first that is ready of {priority}.",
            "Skills: encadena {cycle}; si no, usa la primera que esté lista entre {priority}.",
            "Skills: encadeie {cycle}; senão, use a primeira que estiver pronta entre {priority}.",
        ),
    }
}

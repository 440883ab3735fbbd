//! Balance results as flat JSON rows.

use serde_json::{Value, json};

use crate::balance::{Check, Condition, DpsCell, DpsTarget, Lab, Plan, Results, Score};
use crate::encounter::Estimate;

pub fn serialize_results(lab: &Lab, plan: &Plan, results: &Results, misses: &[Check]) -> Value {
    let duels = results.duels.iter().map(|cell| {
        let fields = json!({"a": cell.a, "b": cell.b, "first_seed": cell.first_seed});
        let score = serialize_score(&cell.score);
        merge_objects([serialize_condition(&cell.condition), fields, score])
    });
    let damage = |cell: &DpsCell| {
        let target = match &cell.quarry {
            DpsTarget::One => json!({"targets": 1}),
            DpsTarget::Pack => json!({"targets": 5}),
            DpsTarget::Boss(name) => json!({"boss": name}),
        };
        let fields = json!({
            "class": cell.class,
            "dps": cell.damage.dps.value,
            "dps_interval": get_interval(cell.damage.dps),
            "from_mean": results.compute_deviation(cell).value,
            "runs": cell.damage.runs,
            "rotation": cell.damage.rotation.priority,
            "cycle": cell.damage.rotation.cycle,
        });
        merge_objects([serialize_condition(&cell.condition), target, fields])
    };
    let is_boss = |cell: &&DpsCell| matches!(cell.quarry, DpsTarget::Boss(_));
    let (bosses, monsters): (Vec<_>, Vec<_>) = results.dps.iter().partition(is_boss);
    let skills = results.skills.iter().map(|cell| {
        let fields = json!({"class": cell.class, "skill": cell.skill, "dps": cell.dps.value, "dps_interval": get_interval(cell.dps)});
        merge_objects([serialize_condition(&cell.condition), fields])
    });
    let resonance = results.resonance.iter().map(|row| {
        let fields = json!({"level": row.level, "grades": row.grades});
        merge_objects([fields, serialize_score(&row.score)])
    });
    json!({
        "seed": plan.seed,
        "goals": lab.goals,
        "misses": misses.iter().map(Check::to_string).collect::<Value>(),
        "duels": duels.collect::<Value>(),
        "dps": monsters.into_iter().map(damage).collect::<Value>(),
        "bosses": bosses.into_iter().map(damage).collect::<Value>(),
        "skills": skills.collect::<Value>(),
        "resonance": resonance.collect::<Value>(),
    })
}

fn serialize_condition(condition: &Condition) -> Value {
    json!({"level": condition.level, "buffs": condition.buffs.as_key(), "gear": condition.gear})
}

fn serialize_score(score: &Score) -> Value {
    json!({
        "duels": score.duels,
        "win_rate": score.win_rate.value,
        "win_rate_interval": get_interval(score.win_rate),
        "mean_seconds": score.seconds.value,
        "mean_seconds_interval": get_interval(score.seconds),
        "timeouts": score.timeouts,
    })
}

fn get_interval(estimate: Estimate) -> [f64; 2] {
    [estimate.low, estimate.high]
}

fn merge_objects<const N: usize>(objects: [Value; N]) -> Value {
    let fields = objects.into_iter().filter_map(|object| match object {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}

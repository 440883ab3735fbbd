//! The single changes to a character that are simulated for advice.

use crate::balance::{Lab, Language, localize};
use crate::content::Character;
use crate::content::class::{Buffs, StatPoints};

/// The fraction of all stat points that a variant moves between two stats.
const MOVED_SHARE: f64 = 0.1;
const MAX_RESONANCE: u32 = 10;

/// The attached character with one change.
pub(super) struct Variant {
    pub action: String,
    pub toward_reference: bool,
    pub character: Character,
}

fn describe_points(points: StatPoints, language: Language) -> String {
    let stats = StatPoints::NAMES.iter().zip(points.to_array());
    let stats: Vec<_> = stats
        .filter(|(_, points)| *points > 0)
        .map(|(name, points)| format!("{points} {}", language.translate_stat(name)))
        .collect();
    stats.join(", ")
}

/// Returns every variant that differs from `own`, with its action in `language`.
pub(super) fn list_variants(
    lab: &Lab,
    own: &Character,
    reference: &Character,
    language: Language,
) -> Vec<Variant> {
    let mut variants = Vec::new();
    let mut add = |toward_reference, action: String, change: &dyn Fn(&mut Character)| {
        let mut character = own.clone();
        change(&mut character);
        if character != *own {
            variants.push(Variant {
                action,
                toward_reference,
                character,
            });
        }
    };
    let (class, gear) = (&reference.class, &reference.gear);
    let build = describe_points(reference.allocate_points(), language);
    let action = localize!(
        language,
        "Spend your points as the reference build does ({build})",
        "Reparte tus puntos como la build de referencia ({build})",
        "Distribua os seus pontos como a build de referência ({build})",
    );
    add(true, action, &|character| character.points = None);

    let quality = match gear.description.is_empty() {
        true => &gear.name,
        false => &gear.description,
    };
    let action = localize!(
        language,
        "Upgrade your gear to {quality}",
        "Mejora tu equipo a {quality}",
        "Melhore o seu equipamento para {quality}",
    );
    add(true, action, &|character| character.gear = gear.clone());

    let weapons: Vec<&str> = class.weapons.iter().map(|weapon| &*weapon.name).collect();
    let weapons = weapons.join(language.select_text([" and ", " y ", " e "]));
    let action = localize!(
        language,
        "Wield {weapons}",
        "Empuña {weapons}",
        "Empunhe {weapons}"
    );
    add(true, action, &|character| character.weapons = None);

    if let Some(mount) = class.mount.as_ref().map(|mount| &mount.name) {
        let action = localize!(
            language,
            "Ride the {mount}",
            "Monta el {mount}",
            "Monte o {mount}"
        );
        add(true, action, &|character| character.mount = None);
    }
    let action = localize!(
        language,
        "Use the skills below",
        "Usa las skills de abajo",
        "Use as skills abaixo"
    );
    add(true, action, &|character| {
        character.class.rotation = class.rotation.clone();
        character.class.cycle = class.cycle.clone();
    });

    let buffs: Vec<&str> = class.buffs.iter().map(|buff| &*buff.name).collect();
    if own.buffs == Buffs::Unbuffed && !buffs.is_empty() {
        let buffs = buffs.join(", ");
        let action = localize!(
            language,
            "Keep up your class's buffs ({buffs})",
            "Mantén activos los buffs de tu clase ({buffs})",
            "Mantenha ativos os buffs da sua classe ({buffs})",
        );
        add(false, action, &|character| character.buffs = Buffs::Own);
    }
    if !lab.party.is_empty() {
        let action = localize!(
            language,
            "Join a party, for its buffs",
            "Únete a una party, por sus buffs",
            "Entre em uma party, pelos buffs",
        );
        add(false, action, &|character| character.buffs = Buffs::Party);
    }
    let grade = own.resonance.saturating_add(1).min(MAX_RESONANCE);
    let action = localize!(
        language,
        "Raise your Resonance to grade {grade}",
        "Sube tu Resonancia al grado {grade}",
        "Suba a sua Ressonância para o grau {grade}",
    );
    add(false, action, &|character| character.resonance = grade);

    let spent = own.allocate_points().to_array();
    let moved = (f64::from(own.allocate_points().get_total()) * MOVED_SHARE) as u32;
    for from in (0..spent.len()).filter(|&stat| moved > 0 && spent[stat] >= 2 * moved) {
        for to in (0..spent.len()).filter(|&to| to != from && class.stats.to_array()[to] > 0) {
            let [source, target] =
                [from, to].map(|stat| language.translate_stat(StatPoints::NAMES[stat]));
            let action = localize!(
                language,
                "Move {moved} points from {source} to {target}",
                "Pasa {moved} puntos de {source} a {target}",
                "Passe {moved} pontos de {source} para {target}",
            );
            add(false, action, &|character| {
                let mut points = spent;
                points[from] -= moved;
                points[to] = points[to].saturating_add(moved);
                character.points = Some(StatPoints::from_fn(|stat| points[stat]));
            });
        }
    }
    variants
}

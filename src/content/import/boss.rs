//! Parses EliteMobs custom boss files. Unsupported values produce warnings.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::fields::{
    FieldReader, MAX_ITEMS, Spanned, is_blank, normalize_identifier, parse_bool, parse_number,
};
use super::{name, yaml};
use crate::content::SummonTrigger;
use crate::content::document::{
    Diagnostic, Diagnostics, Entry, Node, SourceFile, Value, to_title_case,
};

/// The contents of one boss file. `None` selects the plugin's default.
#[derive(Debug, Default)]
pub struct Boss {
    pub name: Option<String>,
    /// Lowercase, like materials and powers.
    pub entity_type: Option<Spanned<String>>,
    /// `None` is `dynamic`.
    pub level: Option<u32>,
    pub health_multiplier: Option<f64>,
    pub damage_multiplier: Option<f64>,
    pub movement_speed: Option<f64>,
    pub scale: Option<f64>,
    pub main_hand: Option<String>,
    pub normalized: bool,
    pub scaled: bool,
    pub frozen: bool,
    pub drops_xp: bool,
    pub culls_reinforcements: bool,
    /// Materials and their multipliers.
    pub damage_modifiers: Vec<Spanned<(String, f64)>>,
    /// Each phase's file name, and the health fraction at which it starts.
    pub phases: Vec<Spanned<(String, f64)>>,
    pub powers: Vec<Spanned<String>>,
    pub reinforcements: Vec<Spanned<Reinforcement>>,
    pub mount: Option<Spanned<String>>,
    /// Warnings about omitted or replaced values.
    pub notes: Diagnostics,
}

#[derive(Clone, Debug)]
pub struct Reinforcement {
    pub when: SummonTrigger,
    pub file: String,
    pub amount: usize,
    pub chance: f64,
    pub inherits_level: bool,
    pub nearby: bool,
}

impl Boss {
    /// Parses `file`. Fails only if it is not a YAML map. An empty file is a default zombie.
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let root = yaml::parse_document(file)?;
        if !matches!(root.value, Value::Map(_) | Value::Bare) {
            let problem = Diagnostic::error("this is not a boss file").with_span(&root.span);
            return Err(problem.with_help("expected lines such as `entityType: ZOMBIE`"));
        }
        let mut fields = FieldReader::from_node(&root);
        if root.get_entries().is_empty() {
            let cause = "the file is empty, so the plugin's defaults are used";
            fields.notes.add_warning(&root.span, cause);
        }
        let enabled = fields.read_scalar("isEnabled", "true or false", parse_bool);
        if let Some(Spanned { value: false, span }) = enabled {
            let cause = "`isEnabled` is false, but the boss is imported";
            fields.notes.add_warning(&span, cause);
        }
        let regional = fields.read_bool("isRegionalBoss", false);
        let health = fields.read_multiplier("healthMultiplier");
        let mut boss = Self {
            name: fields.take_entry("name").and_then(read_name),
            entity_type: fields.read_identifier("entityType"),
            level: read_level(&mut fields),
            health_multiplier: health
                .map(|health| fields.clamp_number("healthMultiplier", health, 0.001..=1e9)),
            damage_multiplier: fields.read_number("damageMultiplier", 0.0..=1e6),
            movement_speed: fields.read_number("movementSpeedAttribute", 0.0..=1.0),
            scale: fields.read_multiplier("scale").map(|scale| scale.value),
            main_hand: fields.read_identifier("mainHand").map(|item| item.value),
            normalized: fields.read_bool("normalizedCombat", regional),
            scaled: fields.read_bool("scaledCombat", false),
            frozen: fields.read_bool("frozen", false),
            drops_xp: fields.read_bool("dropsSkillXP", true),
            culls_reinforcements: fields.read_bool("cullReinforcements", true),
            damage_modifiers: fields.read_list(
                "damageModifiers",
                "material:TRIDENT,multiplier:2.0",
                parse_damage_modifier,
            ),
            phases: fields.read_list("phases", "other_file.yml:0.5", parse_phase),
            mount: fields.read_scalar("mountedEntity", "a name", |text| Some(text.into())),
            ..Self::default()
        };
        for node in fields.read_items("powers") {
            boss.add_power(node, &mut fields);
        }
        boss.notes = fields.finish();
        Ok(boss)
    }

    /// Returns the boss's name, or else one derived from its file `path`.
    pub fn format_name(&self, path: &Path) -> String {
        let from_path = || to_title_case(&to_file_stem(&path.to_string_lossy()));
        self.name.clone().unwrap_or_else(from_path)
    }

    fn add_power(&mut self, node: &Node, fields: &mut FieldReader) {
        let (settings, text) = (parse_settings(node), node.as_text().map(|text| &**text));
        let is_summon = settings.contains_key("summontype")
            || settings.contains_key("amount")
            || text.is_some_and(|text| {
                text.to_lowercase().starts_with("summon:") || text.contains('=')
            });
        if is_summon {
            if settings.keys().any(|key| key.ends_with("location")) {
                let cause = "the reinforcement's location is not imported";
                fields.notes.add_warning(&node.span, cause);
            }
            match parse_reinforcement(node, &settings, fields) {
                Ok(value) => self.reinforcements.push(Spanned::new(value, node)),
                Err(reason) => {
                    let cause = format!("reinforcement omitted: {reason}");
                    fields.notes.add_warning(&node.span, cause);
                }
            }
        } else if let Some(file) = text.or(settings.get("filename").map(String::as_str)) {
            // In dungeons, a power is a map that also specifies a difficulty.
            self.powers.push(Spanned::new(to_file_stem(file), node));
        } else if !is_blank(node) {
            let cause = "power omitted: `filename` is missing";
            fields.notes.add_warning(&node.span, cause);
        }
    }
}

/// Converts `Bosses/Crypt_Rat.yml` to `crypt_rat`, since the plugin identifies files by name alone.
pub fn to_file_stem(file: &str) -> String {
    let path = file.trim().to_lowercase();
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    match name.rsplit_once('.') {
        Some((stem, "yml" | "yaml" | "lua")) => stem.into(),
        _ => name.into(),
    }
}

fn read_level(fields: &mut FieldReader) -> Option<u32> {
    let node = fields.take_value("level")?;
    let text = node.as_text().map_or("", |text| text.trim());
    // The plugin itself writes a dynamic level as -1.
    if text.eq_ignore_ascii_case("dynamic") || text == "-1" {
        return None;
    }
    let Some(level) = parse_number(text) else {
        let cause = "`level` is neither a number nor `dynamic`, so it is 1";
        fields.notes.add_warning(&node.span, cause);
        return Some(1);
    };
    Some(fields.clamp_number("level", Spanned::new(level.round(), node), 1.0..=1000.0) as u32)
}

/// Reads the name, treating an unquoted `&4Crypt Warden` as text and not as a YAML anchor.
fn read_name(entry: &Entry) -> Option<String> {
    let span = &entry.key.span;
    let line = span.file.get_text()[span.range.end..].lines().next();
    let value = line.unwrap_or("").trim_start_matches([':', ' ', '\t']);
    let text = match value.starts_with('&') {
        true => value.split(" #").next()?,
        false => &**entry.value.as_text()?,
    };
    Some(name::strip_formatting(text)).filter(|name| !name.is_empty())
}

/// Parses a map, or a string such as `a=1:b=2` or `a:1,b:2`, into values by lowercase key.
fn parse_settings(node: &Node) -> BTreeMap<String, String> {
    let pairs: Vec<(&str, &str)> = match node.as_text() {
        Some(text) if text.starts_with("summon:") && !text.contains('=') => parse_positional(text),
        Some(text) => {
            let (separators, assignment) = match text.contains('=') {
                true => (&[':', ','][..], '='),
                false => (&[','][..], ':'),
            };
            let pairs = text.split(separators);
            pairs.flat_map(|pair| pair.split_once(assignment)).collect()
        }
        None => (node.get_entries().iter().take(MAX_ITEMS))
            .filter_map(|entry| Some((&*entry.name, &**entry.value.as_text()?)))
            .collect(),
    };
    pairs
        .into_iter()
        .map(|(key, value)| (key.trim().to_lowercase(), value.trim().into()))
        .collect()
}

/// Parses the legacy reinforcement syntax, such as `summon:onHit:0.5:rat.yml`.
fn parse_positional(text: &str) -> Vec<(&str, &str)> {
    let parts: Vec<&str> = text.split(':').collect();
    let keys: &[&str] = match parts[1..] {
        [_, _] => &["summontype", "filename"],
        [_, middle, _] if middle.contains(',') => &["summontype", "location", "filename"],
        [_, _, _] => &["summontype", "chance", "filename"],
        _ => &[],
    };
    std::iter::zip(keys.to_vec(), parts.into_iter().skip(1)).collect()
}

fn parse_damage_modifier(node: &Node) -> Option<(String, f64)> {
    let settings = parse_settings(node);
    let material = normalize_identifier(settings.get("material")?);
    Some((material, parse_number(settings.get("multiplier")?)?))
}

fn parse_phase(node: &Node) -> Option<(String, f64)> {
    // With a space after the colon, YAML parses the line as a map.
    let (file, fraction) = match node.get_entries() {
        [only] => (&*only.name, &**only.value.as_text()?),
        _ => node.as_text()?.rsplit_once(':')?,
    };
    let fraction = parse_number(fraction)?;
    (fraction > 0.0 && fraction < 1.0).then(|| (file.trim().into(), fraction))
}

fn parse_reinforcement(
    node: &Node,
    settings: &BTreeMap<String, String>,
    fields: &mut FieldReader,
) -> Result<Reinforcement, String> {
    let get_text = |key: &str| settings.get(key).map(String::as_str);
    let get_bool = |key| get_text(key).and_then(parse_bool).unwrap_or(false);
    let get_number = |key| {
        let text = get_text(key).unwrap_or("1");
        parse_number(text).ok_or(format!("`{key}` must be 0 or more, not `{text}`"))
    };
    let kind = get_text("summontype").unwrap_or("ON_HIT").to_uppercase();
    let when = match &*kind.replace('_', "") {
        "ONCE" => SummonTrigger::Once,
        "ONHIT" => SummonTrigger::Hit,
        "ONCOMBATENTER" => SummonTrigger::CombatEnter,
        "ONDEATH" => SummonTrigger::Death,
        "GLOBAL" => SummonTrigger::Global,
        _ => return Err(format!("unsupported `summonType` `{kind}`")),
    };
    let file = get_text("filename").ok_or("`filename` is missing")?;
    let amount = Spanned::new(get_number("amount")?.round(), node);
    Ok(Reinforcement {
        when,
        file: file.into(),
        chance: get_number("chance")?.min(1.0),
        amount: fields.clamp_number("amount", amount, 0.0..=100.0) as usize,
        inherits_level: get_bool("inheritlevel"),
        nearby: get_bool("spawnnearby"),
    })
}

//! Loading the levels that the flags of `fray sim` select.

use super::Args;
use crate::balance::history::TableSource;
use crate::cli::level::{ConfiguredLevel, Setting};
use crate::content::document::{Diagnostic, Diagnostics, Severity};
use crate::content::{Level, LevelFile};

/// The levels (one, two to compare, or one per sweep value), the source of each one's balance table
/// if it has class characters, and the warnings.
type Levels = (Vec<Level>, Vec<Option<TableSource>>, Diagnostics);

pub fn load_levels(args: &Args) -> Result<Levels, Diagnostics> {
    let variants = list_variants(args)?;
    let configured = variants
        .iter()
        .map(|(file, settings)| args.level.load_level(file, settings))
        .collect::<Result<Vec<_>, _>>()?;
    check_experiment(args, &variants[variants.len() - 1].1, &configured)?;

    let (mut levels, mut warnings) = (Vec::new(), Diagnostics::default());
    warnings.extend(args.level.list_unused_warnings(&configured));
    let mut table_sources = Vec::new();
    for mut variant in configured {
        warnings.extend(variant.warnings);
        warnings.extend(apply_goals(args, &mut variant.level)?);
        levels.push(variant.level);
        table_sources.push(variant.table_source);
    }
    Ok((levels, table_sources, warnings.into_sorted()))
}

/// Lists each level's file with its settings other than `--set`.
fn list_variants(args: &Args) -> Result<Vec<(LevelFile, Vec<Setting>)>, Diagnostic> {
    let file = LevelFile::find(&args.level.level)?;
    if let Some(sweep) = &args.sweep {
        let variants = sweep.values.iter().cloned().map(|value| {
            let path = sweep.path.clone();
            (file.clone(), vec![Setting { path, value }])
        });
        return Ok(variants.collect());
    }
    let mut variants = vec![(file.clone(), Vec::new())];
    let other = args.vs.as_ref().map(LevelFile::find).transpose()?;
    if other.is_some() || !args.vs_set.is_empty() {
        variants.push((other.unwrap_or(file), args.vs_set.clone()));
    }
    Ok(variants)
}

/// Fails if one of `settings`, from `--vs-set` or `--sweep`, affects none of `levels`. The
/// experiment would otherwise report no difference for a value that it never applied.
fn check_experiment(
    args: &Args,
    settings: &[Setting],
    levels: &[ConfiguredLevel],
) -> Result<(), Diagnostics> {
    let flag = args.sweep.as_ref().map_or("--vs-set", |_| "--sweep");
    let mut errors = Diagnostics::default();
    for (setting, index) in settings.iter().zip(args.level.set.len()..) {
        let is_used = |level: &ConfiguredLevel| level.is_used.get(index) == Some(&true);
        if !levels.iter().any(is_used) {
            errors.push(Diagnostic {
                severity: Severity::Error,
                ..setting.describe_unused_override(flag)
            });
        }
    }
    errors.is_empty().then_some(()).ok_or(errors)
}

/// Overrides the goals of `level` from `args`. Returns a warning if a goal is not applicable.
fn apply_goals(args: &Args, level: &mut Level) -> Result<Option<Diagnostic>, Diagnostic> {
    let goals = &mut level.goals;
    goals.win_rate = args.win_rate.or(goals.win_rate);
    goals.seconds = args.seconds.or(goals.seconds);
    if !level.practice || goals.win_rate.take().is_none() {
        return Ok(None);
    }
    let reason = "a practice level has no victory";
    if args.win_rate.is_some() {
        let cause = format!("`--win-rate` cannot apply: {reason}");
        return Err(Diagnostic::error(cause));
    }
    let cause = format!("`goals.win_rate` is not checked: {reason}");
    Ok(Some(Diagnostic::warning(cause)))
}

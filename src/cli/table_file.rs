//! The rule file that `fray tune -o` and `fray history table -o` write.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::output::FileKind;
use crate::content::{class::AdjustmentTable, document::find_out_of_range};

/// The start of [`AdjustmentTable::to_rule_file`].
const HEADER: &str = "// Written by `fray tune`";

/// A generated file that contains only the `shipped` table.
pub const TABLE_FILE: FileKind = FileKind {
    description: "an adjustment table written by fray",
    is_replaceable: |contents| parse_table_file(contents).is_some(),
};

/// Returns the table in `contents` if that is a [`TABLE_FILE`].
pub fn parse_table_file(contents: &[u8]) -> Option<AdjustmentTable> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct RuleFile {
        adjustments: BTreeMap<String, AdjustmentTable>,
    }

    let text = str::from_utf8(contents)
        .ok()?
        .trim_start_matches('\u{feff}');
    let mut tables = ron::from_str::<RuleFile>(text).ok()?.adjustments;
    let table = tables.remove("shipped")?;
    (text.starts_with(HEADER) && tables.is_empty() && find_out_of_range(&table).is_empty())
        .then_some(table)
}

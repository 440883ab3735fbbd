//! Field tooltips, from reflected doc comments.

/// Returns `docs` up to its first code block as one line, without code spans and link targets.
pub(super) fn format_help(docs: &str) -> String {
    let prose = docs.split("```").next().unwrap_or_default();
    let mut text = Vec::from_iter(prose.split_whitespace()).join(" ");
    while let Some(start) = text.find("`](")
        && let Some(length) = text[start..].find(')')
    {
        text.replace_range(start..=start + length, "");
    }
    text.replace("[`", "").replace("`]", "").replace('`', "")
}

#[cfg(test)]
mod tests {
    use bevy::reflect::Typed;

    use super::format_help;
    use crate::content::Ability;

    #[test]
    fn help_omits_markup_and_examples() {
        let docs = " Scales `[1, 2]` like\n [`Hit`](crate::Hit) or [`Arm`].\n\n ```\n code\n ```";
        assert_eq!(format_help(docs), "Scales [1, 2] like Hit or Arm.");
    }

    #[test]
    fn field_docs_are_reflected() {
        let field = Ability::type_info().as_struct().unwrap().field("mana");
        assert!(format_help(field.unwrap().docs().unwrap()).contains("mana"));
    }
}

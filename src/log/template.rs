//! Headings that hold `{arm}`, and so stand for one column of each arm.

pub const PLACEHOLDER: &str = "{arm}";

pub fn is_template(heading: &str) -> bool {
    heading.contains(PLACEHOLDER)
}

/// The heading that `template` stands for in the case of one arm.
pub fn fill(template: &str, arm: &str) -> String {
    template.replace(PLACEHOLDER, arm)
}

/// The name that fills `template` to give `heading`, in any letter case.
pub fn arm_in<'h>(template: &str, heading: &'h str) -> Option<&'h str> {
    let start = template.find(PLACEHOLDER)?;
    let placeholders = template.matches(PLACEHOLDER).count();
    let fixed_length = template.len() - placeholders * PLACEHOLDER.len();
    let name_length = heading.len().checked_sub(fixed_length)? / placeholders;
    let arm = heading.get(start..start + name_length)?;
    let fits = !arm.trim().is_empty() && fill(template, arm).eq_ignore_ascii_case(heading);
    fits.then_some(arm)
}

/// Whether `heading` is the `wanted` one, or one of those that it stands for, to the letter.
pub fn matches_exactly(wanted: &str, heading: &str) -> bool {
    match arm_in(wanted, heading) {
        Some(arm) => fill(wanted, arm) == heading,
        None => wanted == heading,
    }
}

/// Whether some heading that `wanted` stands for starts with `start`.
pub fn may_start_with(wanted: &str, start: &str) -> bool {
    match wanted.split_once(PLACEHOLDER) {
        Some((fixed, _)) => fixed.starts_with(start) || start.starts_with(fixed),
        None => wanted.starts_with(start),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_what_the_fixed_parts_leave() {
        for (template, heading, arm) in [
            ("Ad {arm}", "AD 10", Some("10")),
            ("arms.{arm}.cost", "arms.llama-3.1.cost", Some("llama-3.1")),
            ("{arm}.{arm}_score", "a.b.a.b_score", Some("a.b")),
            ("{arm}.{arm}_score", "a.b_score", None),
            ("Ad {arm}", "Ad ", None),
            ("x{arm}", "é", None),
            ("score", "score", None),
        ] {
            assert_eq!(arm_in(template, heading), arm, "{template} on {heading}");
        }
    }
}

//! Puts the guesses about a log's columns into words.

use crate::log::{ColumnKind, ColumnSample, Columns, Guess, Reading, Survey, as_string};
use crate::text::listed;

/// A sentence for each argument of `columns`, which says what was taken for granted.
pub fn explanations(columns: &Columns) -> Vec<String> {
    let reward = as_string(&columns.reward.heading);
    let mut sentences = vec![match &columns.name {
        Some(name) => format!("name: {} names each row's arm.", as_string(name)),
        None if columns.is_wide() => "Each arm has its own column, with its name at {arm}.".into(),
        None => "No column seems to name arms, so the whole file is one arm.".into(),
    }];
    sentences.push(if columns.reward.is_negated {
        format!("reward: {reward}, of which less is better. If more is, remove the minus.")
    } else {
        format!("reward: {reward}, of which more is better. If less is, put a minus before it.")
    });
    if let Some(cost) = &columns.cost {
        let meaning = match cost.reading {
            Reading::Total => "what a row's trials cost in all",
            Reading::Bare | Reading::Mean => "what one pull costs",
        };
        sentences.push(format!("cost: {} is {meaning}.", as_string(&cost.heading)));
    }
    if let Some(trials) = &columns.trials {
        let meaning = match columns.reward.reading {
            Reading::Total => "counts their successes",
            Reading::Bare | Reading::Mean => "is their rate of success",
        };
        let trials = as_string(trials);
        sentences.push(format!(
            "trials: a row stands for {trials} pulls, and {reward} {meaning}."
        ));
    }
    if let Some(propensity) = &columns.propensity {
        sentences.push(format!(
            "propensity: {} is the chance with which the row's arm was chosen.",
            as_string(propensity)
        ));
    }
    if columns.skips_blanks {
        sentences.push("blank: some rows have empty cells, and are left out.".into());
    }
    sentences
}

/// A sentence for each argument whose column was no clear choice.
pub fn doubts(guess: &Guess, survey: &Survey) -> Vec<String> {
    let arguments = [
        ("name", &guess.name),
        ("reward", &guess.reward),
        ("cost", &guess.cost),
        ("trials", &guess.trials),
        ("propensity", &guess.propensity),
    ];
    let mut sentences = Vec::new();
    for (argument, candidates) in arguments {
        if candidates.headings.len() > 1 && !candidates.is_clear {
            let all = listed(
                candidates.headings.iter().map(|heading| as_string(heading)),
                "or",
            );
            sentences.push(format!("`{argument}` could be {all}. The first was taken."));
        }
    }
    if let Some(cost) = guess.unclear_cost() {
        let cost = as_string(cost);
        sentences.push(format!(
            "If {cost} is for all a row's trials, write total({cost}). It was taken for one pull."
        ));
    }
    // Columns that merely look alike may as well be several measures of one pull.
    let has_bare_arms = guess.is_wide() && guess.reward.headings == ["{arm}"];
    let could_name_arms = |column: &&ColumnSample| {
        column.kind() == ColumnKind::Text && column.lists_all_values && column.values.len() > 1
    };
    if has_bare_arms && let Some(column) = survey.columns.iter().find(could_name_arms) {
        sentences.push(format!(
            "Each column of numbers was taken for an arm. If {} names the arms instead, give it as `name`, and one of those columns as `reward`.",
            as_string(&column.heading)
        ));
    }
    sentences.extend(survey.columns.iter().filter_map(amounts_with_signs));
    sentences
}

/// Amounts such as `$3` and `5%` count as text, though they may be just what the user is after.
fn amounts_with_signs(column: &ColumnSample) -> Option<String> {
    const SIGNS: [char; 5] = ['$', '€', '£', '¥', '%'];
    let is_amount = |cell: &String| {
        let is_part_of_amount =
            |c: char| c.is_ascii_digit() || " .,-".contains(c) || SIGNS.contains(&c);
        cell.contains(SIGNS) && cell.chars().all(is_part_of_amount)
    };
    let example = column.values.iter().find(|cell| is_amount(cell))?;
    Some(format!(
        "{} has cells such as {}. To use it, save it as plain numbers.",
        as_string(&column.heading),
        as_string(example)
    ))
}

/// Lists the columns that might serve in place of a wrong guess.
pub fn unused(survey: &Survey, columns: &Columns) -> Option<String> {
    let is_used = |heading: &String| columns.headings().any(|(_, used)| used == heading);
    let mut headings = survey.headings();
    headings.retain(|heading| !heading.is_empty() && !is_used(heading));
    if columns.is_wide() || headings.is_empty() {
        return None;
    }
    let headings = headings.iter().map(|heading| as_string(heading));
    Some(format!("Not used: {}.", listed(headings, "and")))
}

/// Says what a log has, if it has nothing that could be the rewards.
pub fn no_rewards(survey: &Survey) -> String {
    if survey.rows == 0 {
        return "the log has no rows; it needs a header, then a row for each pull".into();
    }
    let described = survey.columns.iter().map(|column| {
        let contents = match column.kind() {
            ColumnKind::Blank => "empty",
            ColumnKind::Text => "text",
            ColumnKind::Truths => "true or false",
            ColumnKind::Serial => "ids or times",
            ColumnKind::Numbers => "numbers",
        };
        format!("{} ({contents})", as_string(&column.heading))
    });
    format!(
        "no column looks like rewards, which are plain numbers, or true and false; the columns are {}",
        listed(described, "and")
    )
}

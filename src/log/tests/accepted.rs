//! Logs that are read, however they were saved.

use super::*;
use crate::log::arm::RowCounts;

const CLEAN: &str = "arm,usd,score\nzoë,0.1,-1.5\nb,3,0\nzoë,0.1,2.125\n";

#[test]
fn arms_come_in_order_of_first_appearance() {
    let arm = |name: &str, rewards: &[f64], cost: &str| LoggedArm {
        name: name.into(),
        rewards: LoggedRewards::Rows {
            rewards: rewards.to_vec(),
            weights: None,
        },
        cost: fixed_cost(cost),
        counts: RowCounts {
            pulls: rewards.len() as u64,
            effective_pulls: rewards.len() as f64,
            skipped_rows: None,
        },
    };
    assert_eq!(
        arms(CLEAN, &fixed()),
        [arm("zoë", &[-1.5, 2.125], "1/10"), arm("b", &[0.0], "3")]
    );
    assert_eq!(arms(CLEAN, &columns(None))[1], arm("b", &[0.0], "none"));
}

#[test]
fn every_way_of_saving_gives_the_same_arms() {
    let semicolons = CLEAN.replace(',', ";");
    let each_cell = |before: &str, after: &str| -> String {
        let wrap = |line: &str| {
            format!(
                "{before}{}{after}\n",
                line.replace(',', &format!("{after},{before}"))
            )
        };
        CLEAN.lines().map(wrap).collect()
    };
    for log in [
        semicolons.replace('.', ","),
        format!("sep=;\n{semicolons}"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n  \n,,,,\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace("score\n", "score,\n"),
        CLEAN.replace("0\n", "0,,\n"),
        CLEAN.replace("arm,usd", "ARM,Usd"),
        CLEAN.replace('-', "\u{2212}"),
        CLEAN.replacen('ë', "e\u{308}", 1),
        CLEAN.trim_end().into(),
        format!("\u{feff}{CLEAN}"),
        format!("Usage export,,\nscore,by arm\n\n{CLEAN}"),
        each_cell("\"", "\""),
        each_cell(" ", "\u{a0}"),
        each_cell(" \"", "\" "),
    ] {
        assert_eq!(arms(&log, &fixed()), arms(CLEAN, &fixed()), "{log:?}");
    }
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            arms(utf16(CLEAN.encode_utf16(), bytes), &fixed()),
            arms(CLEAN, &fixed())
        );
    }
}

#[test]
fn unused_columns_may_hold_anything() {
    let long = "x".repeat(2 << 20);
    let start = format!("arm,score,note\na,1,\"count, \"\"aloud\"\"\n1, 2, 3\"\na,2,{long}\na,3,");
    assert_eq!(
        rewards(&arms([start.as_bytes(), b"\xff\0"].concat(), &columns(None))[0]),
        [1.0, 2.0, 3.0]
    );
}

#[test]
fn a_doubtful_mark_is_settled_by_any_other_number() {
    for (log, expected) in [
        ("arm;usd;score\na;1;1,234\na;1;0,5", [1.234, 0.5]),
        ("arm;usd;score\na;0,5;1,234\na;0,5;2", [1.234, 2.0]),
        ("arm;usd;score\na;1;1,234\na;1;1.000,125", [1.234, 1000.125]),
        ("arm,usd,score\na,1,1.234\na,1,2", [1.234, 2.0]),
    ] {
        assert_eq!(rewards(&arms(log, &fixed())[0]), expected);
    }
}

#[test]
fn an_exact_heading_wins_over_one_in_another_case() {
    assert_eq!(
        rewards(&arms("arm,Score,score\na,1,2", &columns(None))[0]),
        [2.0]
    );
}

#[test]
fn an_arm_with_several_rows_may_be_named_like_a_total() {
    assert_eq!(
        arms(
            "arm,score\nTotal Care,1\nmean,1\nTotal Care,0\nmean,1",
            &columns(None)
        )
        .len(),
        2
    );
}

#[test]
fn no_change_of_one_byte_causes_a_panic_or_an_arm_without_a_cost() {
    let log = b"arm;usd;score\n\"a\";1.000,5;-1e2\r\nb;,5;0";
    for position in 0..log.len() {
        for byte in *b"\"\r;,. -e0\xe2" {
            let mut changed = *log;
            changed[position] = byte;
            let arms = read(changed.as_slice(), &fixed()).unwrap_or_default();
            assert!(
                arms.iter()
                    .all(|arm| arm.cost.is_some() && !rewards(arm).is_empty())
            );
        }
    }
}

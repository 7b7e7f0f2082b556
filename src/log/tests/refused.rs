//! Logs that are refused, and what the error says.

use std::io;

use super::Code::{BadCell, Limit, MissingColumn, UnreadableLog};
use super::*;

fn ending_in(rows: &str) -> String {
    format!("arm,usd,score\na,1,0.5\n{rows}\n")
}

#[test]
fn a_log_needs_a_header_and_a_row() {
    for log in ["", "\u{feff}", "\n \n", ",,,\n"] {
        assert_refused(log, UnreadableLog, "the log is empty");
    }
    assert_refused(
        "arm,usd,score\n,,\n",
        UnreadableLog,
        "no rows below its header",
    );
    assert_refused(
        "a,1,2\narm,usd,score\nb,1,2",
        UnreadableLog,
        "row 1 looks like data",
    );
    assert_refused(
        ending_in("arm,usd,score"),
        BadCell,
        "row 3 repeats the header",
    );
}

#[test]
fn a_missing_column_lists_the_others_and_suggests_one() {
    let message = r#"the log has no column "score"; row 2 has "arm", "usd" and "scores""#;
    let error = assert_refused(
        "Export, May;;\narm;usd;scores\na;1,5;2,5",
        MissingColumn,
        message,
    );
    assert_eq!(
        (error.help.as_str(), error.argument),
        (r#"did you mean "scores"?"#, Some(LogArgument::Reward))
    );
    assert_refused(
        "x;y;z\n1,5;2,5;3,5",
        MissingColumn,
        r#"row 1 has "x", "y" and "z""#,
    );
    assert_refused(
        "arm,score,usd,score\na,1,2,3",
        MissingColumn,
        "columns 2 and 4 of row 1",
    );
}

#[test]
fn a_bad_number_is_named_with_its_row_and_column() {
    for (cell, complaint) in [
        ("n/a", "which is not a number"),
        ("NaN", "which is not a number"),
        ("5%", "which is not a number"),
        ("-inf", "which is beyond"),
        ("1.1e100", "which is beyond"),
        ("1e-999", "which has too many digits or too extreme"),
        ("0e99999999999", "which has too many digits or too extreme"),
    ] {
        let message = format!(r#"row 3 has "{cell}" in column "score", {complaint}"#);
        assert_refused(ending_in(&format!("a,1,{cell}")), BadCell, &message);
    }
    assert_refused(
        ending_in("a,1,"),
        BadCell,
        r#"row 3 has an empty cell in column "score""#,
    );
    assert_refused(
        ending_in(" ,1,2"),
        BadCell,
        r#"row 3 has an empty cell in column "arm""#,
    );
}

#[test]
fn a_value_is_shown_short_and_printable() {
    let error = assert_refused(
        ending_in(&format!("a,1,\x1b{}", "é".repeat(999))),
        BadCell,
        "\\u{1b}é",
    );
    assert!(error.message.chars().count() < 120);
}

#[test]
fn rows_are_numbered_as_editors_and_spreadsheets_do() {
    for line_end in ["\n", "\r\n", "\r"] {
        let blanks = "Title\n\narm,usd,score\n\n\na,1,x";
        assert_refused(blanks.replace('\n', line_end), BadCell, "row 6 has");
        let tall_cell = "arm,usd,score,note\na,1,1,\"x\n\ny\"\na,1,x,";
        assert_refused(
            tall_cell.replace('\n', line_end),
            BadCell,
            "row 3 (line 5) has",
        );
    }
}

#[test]
fn doubtful_decimal_marks_are_not_guessed() {
    for log in [
        "arm,usd,score\na,1,\"1,234\"\na,1,987",
        "arm,usd,score\na,0.5,\"1,234\"",
        "arm;usd;score\na;1;1.234\na;1;987",
        "arm\tusd\tscore\na\t0,5\t1.234",
    ] {
        assert_refused(log, BadCell, "may mark either decimals or thousands");
    }
    for (first, second) in [
        ("0.5", "0,5"),
        ("0,5", "1.234"),
        ("1,234", "0.5"),
        ("1,234", "1,234,567"),
    ] {
        assert_refused(
            format!("arm;usd;score\na;1;{first}\na;1;{second}"),
            BadCell,
            "mixes points and commas",
        );
    }
}

#[test]
fn totals_are_not_arms() {
    for rows in [
        "Total,1,2",
        "Grand total:,,2",
        "a Total,1,2",
        "Average,1,2",
        "TOTAL",
        "Subtotal,1,2\nSubtotal,1,2",
    ] {
        assert_refused(ending_in(rows), BadCell, "looks like a total");
    }
    assert_refused(
        "id,arm,usd,score\n1,a,1,2\nTotal,,1,2",
        BadCell,
        r#"row 3 is labelled "Total""#,
    );
}

#[test]
fn names_that_look_alike_are_neither_merged_nor_split() {
    assert_refused(
        ending_in("A,1,2"),
        BadCell,
        r#"differs from "a" in row 2 only by letter case"#,
    );
    assert_refused(ending_in("b c,1,2\nb\u{a0}c,1,2"), BadCell, "differs from");
    assert_refused(ending_in("a.,1,2"), BadCell, "differs from");
    assert_refused(ending_in("\x1b[1;32ma\x1b[0m,1,2"), BadCell, "colour codes");
}

#[test]
fn bytes_that_are_not_text_ask_for_utf8() {
    let header = "arm,usd,score\n".encode_utf16();
    let lone_surrogate = header.clone().chain([0xd800]).chain(",1,2".encode_utf16());
    for log in [
        b"arm,usd,score\ncaf\xe9,1,2".to_vec(),
        b"\xef\xbb\xbfarm,usd,score\ncaf\xe9,1,2".to_vec(),
        b"arm,usd,score\na\0,1,2".to_vec(),
        utf16(lone_surrogate, u16::to_le_bytes),
        header.flat_map(u16::to_le_bytes).collect(),
    ] {
        assert!(
            assert_refused(log, UnreadableLog, "not UTF-8 text")
                .help
                .contains("save the log as UTF-8")
        );
    }
}

#[test]
fn values_may_not_slide_into_other_columns() {
    assert_refused(
        ending_in("a,1,0,5"),
        BadCell,
        r#"row 3 has 4 cells, but the header has 3: "a,1,0,5""#,
    );
    assert_refused(ending_in("Exported in May"), BadCell, "row 3 has 1 cell,");
    assert_refused("arm,usd,score,ms\na,1,250", BadCell, "row 2 has 3 cells");
    assert_refused(
        "arm,usd,score,note\na,1,1,\na,1,0,5,",
        BadCell,
        "row 3 has 5 cells",
    );
}

#[test]
fn a_stray_quote_may_not_swallow_rows() {
    let log = "arm,usd,score,note\na,1,1,\"open\nb,1,2,\n";
    assert_refused(
        log,
        UnreadableLog,
        "row 2 opens a quote that is never closed",
    );
    assert_refused(
        format!("{log}b,1,3,\"shut\""),
        UnreadableLog,
        "row 2 opens a quote that swallows",
    );
    assert_refused(
        "\"arm,usd,score\na,1,1",
        UnreadableLog,
        "row 1 opens a quote",
    );
}

#[test]
fn limits_are_named() {
    let log = ending_in("a,1,0.25");
    let size = log.len() as u64;
    assert!(read_at_most(size, log.as_bytes(), &fixed()).is_ok());
    for limit in [size - 1, size - 7] {
        assert_eq!(
            read_at_most(limit, log.as_bytes(), &fixed())
                .unwrap_err()
                .code,
            Limit
        );
    }
    let endless_row = read(log.as_bytes().chain(io::repeat(b'x')), &fixed()).unwrap_err();
    assert_eq!(
        endless_row.message,
        "row 4 is longer than the limit of 16 MiB"
    );
    let rows: String = (0..100_000).map(|arm| format!("{arm},1,1\n")).collect();
    assert_refused(
        ending_in(&rows),
        Limit,
        "row 100002 passes the limit of 100,000 arms",
    );
}

#[test]
fn a_compressed_log_is_held_to_the_limit_as_it_unpacks() {
    // The packed text never ends, so only the limit can stop the reading.
    let endless = "arm,usd,score\n".as_bytes().chain(io::repeat(b'\n'));
    let packed = flate2::read::GzEncoder::new(endless, flate2::Compression::fast());
    assert_eq!(
        read_at_most(3 << 20, packed, &fixed()).unwrap_err().message,
        "the log is larger than the limit of 3,145,728 bytes once it is unpacked"
    );
}

#[test]
fn a_failed_read_is_not_the_end_of_the_log() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("disk gone"))
        }
    }
    let error = read(ending_in("").as_bytes().chain(Broken), &fixed()).unwrap_err();
    assert_eq!(
        (error.code, error.message.as_str()),
        (UnreadableLog, "the log cannot be read: disk gone")
    );
}

//! Quoted cells, well and badly formed.

use super::*;

fn names(log: &str) -> Vec<String> {
    let arms = arms(log, &fixed());
    arms.into_iter().map(|arm| arm.name).collect()
}

#[test]
fn text_after_a_closing_quote_is_refused_at_its_cell() {
    for (row, words) in [
        (r#"a,1,"0.5"1,"#, r#"row 2 has ""0.5"1" in column "score""#),
        (r#"a, "1" 0,5,"#, r#"row 2 has ""1" 0" in column "usd""#),
        (r#""a"b,1,5,"#, r#"row 2 has ""a"b" in column "arm""#),
        (r#"a,1,""5,"#, r#"row 2 has """5" in column "score""#),
        (r#"a,1,5,"say "hi"""#, "in column 4, where text follows"),
    ] {
        assert_refused(format!("arm,usd,score,note\n{row}"), Code::BadCell, words);
    }
}

#[test]
fn padding_may_stand_outside_the_quotes() {
    for padding in [" ", "   ", "\t", "\u{a0}", "\u{feff}"] {
        let log = "arm,usd,score\na,1,_\"1,5\"_\n_\"b, c\",_\"3\",_\"2,5\"".replace('_', padding);
        let arms = arms(log, &fixed());
        assert_eq!([rewards(&arms[0])[0], rewards(&arms[1])[0]], [1.5, 2.5]);
        assert_eq!(arms[1].name, "b, c");
    }
}

#[test]
fn a_name_is_the_same_with_and_without_padding() {
    let log = "arm, usd, score\n \"a \"\"x\"\"\", 1, 5\n\"a \"\"x\"\"\", 1, 5\nb, 3, 7";
    assert_eq!(names(log), ["a \"x\"", "b"]);
}

#[test]
fn a_tab_that_separates_is_not_padding() {
    assert_eq!(names("x\tarm\tusd\tscore\n\t\"a\"\t1\t2"), ["a"]);
}

#[test]
fn a_quote_inside_a_bare_cell_or_a_title_is_text() {
    let log = "\"May\" export\narm,usd,score\n5\" disk,1,2\n\"5\"\" disk\",1,2";
    assert_eq!(names(log), ["5\" disk"]);
}

#[test]
fn half_a_pair_of_quotes_makes_no_second_arm() {
    assert_refused(
        "arm,usd,score\na,1,2\na\",1,2",
        Code::BadCell,
        "stray quote",
    );
}

#[test]
fn a_row_may_be_cut_anywhere_by_the_end_of_a_read() {
    // The length of the row is odd, so reads of a power of two end at each of its bytes in turn.
    let row = " \"a\"\"\r\nb\" ,1,\"2\" \r\n";
    assert_eq!(row.len() % 2, 1);
    let log = format!("arm,usd,score\r\n{}", row.repeat(70_000));
    let arms = arms(&log, &fixed());
    assert_eq!((arms.len(), rewards(&arms[0]).len()), (1, 70_000));
    assert_eq!(arms[0].name, "a\"\r\nb");
    assert_refused(log + "c,1,x", Code::BadCell, "row 70002 (line 140002)");
}

//! Fixed costs, bills and mean costs.

use super::*;

fn log(costs: &[&str]) -> String {
    costs.iter().fold("arm,usd,score\n".into(), |log, cost| {
        log + "a," + cost + ",1\n"
    })
}

fn averaged(costs: &[&str]) -> (String, CostSpread) {
    let mean = Column {
        reading: Reading::Mean,
        ..Column::bare("usd")
    };
    match arms(log(costs), &columns(Some(mean))).remove(0).cost {
        Some(LoggedCost::Mean(amount, spread)) => (amount.to_string(), spread),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_fixed_cost_may_be_spelt_in_several_ways() {
    let arms = arms(
        log(&["3", "3.0", "30e-1", "+3.00000000000000000000"]),
        &fixed(),
    );
    assert_eq!(arms[0].cost, fixed_cost("3"));
}

#[test]
fn costs_that_vary_are_bills_in_the_order_of_the_rewards() {
    let arms = arms(
        "arm,usd,score\na,3,1\nb,2,0\na,3,2\na,4,3\nb,2,0\na,3,4",
        &fixed(),
    );
    assert_eq!(
        arms[0].cost,
        Some(LoggedCost::Bills(vec![3.0, 3.0, 4.0, 3.0]))
    );
    assert_eq!(rewards(&arms[0]), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(arms[1].cost, fixed_cost("2"));
}

#[test]
fn a_cost_is_zero_or_sensibly_positive() {
    assert_refused(log(&["-0.5"]), Code::BadCell, "cannot be negative");
    assert_refused(log(&["1e-200"]), Code::BadCell, "below the limit");
    assert_eq!(arms(log(&["-0", "0.0"]), &fixed())[0].cost, fixed_cost("0"));
}

#[test]
fn a_mean_is_rounded_up_to_six_digits_but_not_by_noise() {
    let cases: [(&[&str], &str); 7] = [
        (&["1", "0", "0"], "166667/500000"),
        (&["1.000000001"], "100001/100000"),
        (&["999999.5"], "1000000"),
        (&["0", "0"], "0"),
        (&["0.1"; 1000], "1/10"),
        (&["0.1", "0.2", "0.3"], "1/5"),
        (&["0.30000000000000004"], "3/10"),
    ];
    for (costs, expected) in cases {
        assert_eq!(averaged(costs).0, expected);
    }
}

#[test]
fn a_mean_comes_with_its_spread() {
    let spread = |lowest, highest, sd| CostSpread {
        lowest,
        highest,
        sd,
    };
    assert_eq!(averaged(&["3", "1", "5"]).1, spread(1.0, 5.0, 2.0));
    assert_eq!(averaged(&["0.1"; 7]).1, spread(0.1, 0.1, 0.0));
    assert_eq!(averaged(&["2"]).1, spread(2.0, 2.0, 0.0));
}

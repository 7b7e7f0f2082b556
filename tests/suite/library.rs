//! The public API.

use banditsim::{Bandit, BanditError, Family, Policy, Scenario, ScenarioError, Turn};

use crate::support::{THESIS, piped, results};

fn thesis_bandit(policy: &str, horizon: u64) -> Result<Bandit, BanditError> {
    let add =
        |builder: banditsim::BanditBuilder, cost| builder.arm(cost, Family::Binomial { trials: 5 });
    [3.0, 4.0, 8.0, 10.0]
        .into_iter()
        .fold(Bandit::builder(horizon).budget(5.0), add)
        .start(policy)
}

#[test]
fn a_live_bandit_makes_the_pulls_that_are_simulated() {
    for policy in [
        "thrifty",
        "sbp(b = 2)",
        "kl_ucb",
        "index(mean + variance / pulls)",
    ] {
        let text = format!(
            "{THESIS}policy p = {policy}\nhorizon 300\nruns 1\nreport trace(p, periods = 300)"
        );
        let mut bandit = thesis_bandit(policy, 300).unwrap();
        for row in results(&text, &["--stepwise"])["reports"][0]["rows"]
            .as_array()
            .unwrap()
        {
            let arm = bandit.choose().unwrap();
            assert_eq!(row["arm"], format!("a{}", arm + 1), "{policy}");
            bandit.report(arm, row["reward"].as_f64().unwrap()).unwrap();
            assert_eq!(row["balance"].as_f64(), Some(bandit.balance()));
        }
        assert!(bandit.choose().is_ok(), "an income outlasts its horizon");
    }
}

#[test]
fn a_wrong_call_leaves_the_bandit_as_it_was() {
    let [mut pestered, mut calm] = [(); 2].map(|()| thesis_bandit("thompson", 200).unwrap());
    for period in 0..200 {
        assert_eq!(pestered.report(0, 1.0), Err(BanditError::NotChosen(0)));
        let arm = pestered.choose().unwrap();
        for reward in [f64::NAN, f64::INFINITY, -1.0, 6.0, 2.5] {
            assert!(matches!(
                pestered.report(arm, reward),
                Err(BanditError::Reward { .. })
            ));
        }
        assert_eq!(
            pestered.report(arm + 1, 1.0),
            Err(BanditError::NotChosen(arm + 1))
        );
        assert_eq!((pestered.choose(), calm.choose()), (Ok(arm), Ok(arm)));
        for bandit in [&mut pestered, &mut calm] {
            bandit.report(arm, ((period + arm) % 6) as f64).unwrap();
        }
        assert!(pestered.balance() >= 0.0);
    }
}

#[test]
fn a_bandit_that_could_overspend_or_makes_no_sense_is_refused() {
    for policy in ["spp", "oracle", "sbp(b = 1)", "thrfty", "1 +", ""] {
        assert!(
            matches!(thesis_bandit(policy, 10), Err(BanditError::Policy(_))),
            "{policy}"
        );
    }
    let coin = Family::BERNOULLI;
    let builders = [
        Bandit::builder(10),
        Bandit::builder(0).arm(1.0, coin),
        Bandit::builder(10).arm(f64::NAN, coin),
        Bandit::builder(10).budget(1.0).arm(2.0, coin),
        Bandit::builder(10).arm(1.0, Family::Normal { variance: -1.0 }),
        Bandit::builder(10).arm(
            1.0,
            Family::Bounded {
                low: 1.0,
                high: 0.0,
            },
        ),
    ];
    for builder in builders {
        assert!(
            matches!(builder.clone().start("thrifty"), Err(BanditError::Setup(_))),
            "{builder:?}"
        );
    }
}

#[test]
fn results_are_those_of_the_command_line() {
    let text = format!("{THESIS}policy sbp\nruns 20\nexpect optimum == 4");
    let results = Scenario::parse(&text).unwrap().run().unwrap();
    assert_eq!(results.to_string(), piped(&["run"], &text).stdout);
    assert_eq!(
        (
            results.failed_expectations.len(),
            results.cases[0].arms[1].share
        ),
        (1, 0.75)
    );
    assert!(
        matches!(Scenario::parse("budget 5"), Err(ScenarioError::Refused { codes, .. }) if codes == ["statement::missing"])
    );
}

#[test]
fn results_serialize_as_the_json_of_the_command_line() {
    let text = format!("{THESIS}policy sbp\npolicy thrifty\nhorizon 500\nruns 20");
    let own = Scenario::parse(&text).unwrap().run().unwrap();
    let own: serde_json::Value =
        serde_json::from_str(&serde_json::to_string(&own).unwrap()).unwrap();
    assert_eq!(own["cases"], results(&text, &[])["cases"]);
}

struct Always(usize);

impl Policy for Always {
    fn choose(&mut self, turn: &mut Turn) -> usize {
        assert_eq!(
            turn.last_pull(),
            (turn.periods() > 0).then_some((self.0, [9.0, 1.0][self.0.min(1)]))
        );
        self.0
    }
}

#[test]
fn a_policy_of_one_s_own_is_audited_like_any_other() {
    let scenario = || {
        Scenario::parse("budget 2\narm dear cost 3 reward constant(9)\narm cheap cost 1 reward constant(1)\nhorizon 10\nruns 2").unwrap()
    };
    let results = scenario()
        .with_policy("spendthrift", || Always(0))
        .with_policy("miser", || Always(1))
        .run()
        .unwrap();
    let case = &results.cases[0];
    let spendthrift = &results.cases[0].policies[0];
    assert_eq!(
        (
            spendthrift.regret.mean,
            spendthrift.lowest_balance,
            &spendthrift.pulls[..]
        ),
        (-40.0, -10.0, &[10.0, 0.0][..])
    );
    assert_eq!(case.best, Some(1));
    assert!(
        scenario()
            .with_policy("lost", || Always(2))
            .run()
            .unwrap_err()
            .to_string()
            .contains("does not exist")
    );
}

//! What lets a program do all that the command does: other settings, logs in memory, the reports,
//! and stopping. The tests of the Python package go further.

use banditsim::{
    Format, Policy, Reports, Scenario, ScenarioBuilder, ScenarioError, StopSignal, Turn,
};

use crate::support::piped;

const TWO_ARMS: &str = "let money = 5
budget money
arm cheap cost 4 reward bernoulli(0.5)
arm dear  cost 8 reward bernoulli(0.9)
policy thrifty
";

#[test]
fn a_builder_and_its_reports_give_what_the_command_prints() {
    let builder = ScenarioBuilder::from_text(TWO_ARMS).set("money", "13/2");
    let scenario = builder.horizon(100).runs(7).seed(3).build().unwrap();
    let results = scenario.run().unwrap();
    let reports = Reports::new(&scenario, &results);
    for (format, name) in [(Format::Json, "json"), (Format::Html, "html")] {
        let options =
            format!("run --set money=13/2 --horizon 100 --runs 7 --seed 3 --format {name}");
        let printed = piped(&options.split(' ').collect::<Vec<_>>(), TWO_ARMS).stdout;
        assert_eq!(reports.render(format), printed);
    }
}

#[test]
fn a_setting_that_does_not_fit_is_refused() {
    let builder = ScenarioBuilder::from_text(TWO_ARMS);
    for wrong in [
        builder.clone().set("mony", "1"),
        builder.clone().set("money", "1 +"),
        builder.clone().runs(0),
        builder.clone().horizon(u64::MAX),
        builder.log("calls.csv", "model,score"),
    ] {
        assert!(matches!(wrong.build(), Err(ScenarioError::Setting(_))));
    }
}

struct Stopping(StopSignal);

impl Policy for Stopping {
    fn choose(&mut self, turn: &mut Turn) -> usize {
        if turn.periods() == 100 {
            self.0.stop();
        }
        0
    }
}

#[test]
fn a_signal_ends_every_run_in_its_middle() {
    let stop = StopSignal::default();
    let shared = stop.clone();
    let text = TWO_ARMS.replace("policy thrifty", "horizon 1e12");
    let scenario = Scenario::parse(&text).unwrap();
    let scenario = scenario.with_policy("stopping", move || Stopping(shared.clone()));
    let outcome = scenario.run_until(&stop);
    assert!(matches!(outcome, Err(ScenarioError::Stopped)));
}

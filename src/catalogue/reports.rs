//! The reports that a scenario can ask for.

use super::arguments::{ArgumentError, ArgumentValue, Arguments};
use super::domain::Domain;
use super::entry::{Entry, entry, find};
use super::parameter::{Parameter, ParameterKind, Presence};
use super::report::{CurvePlot, PlotAxes, Report, RunChoice, Subject};
use crate::diagnostic::Code;

const MAX_TRACED_PERIODS: u64 = 1_000_000;

const PLOT: &str = "plot";

const RUN: ParameterKind = ParameterKind::Run(&["median", "worst"]);

const SCALE: ParameterKind = ParameterKind::Word(&["linear", "log"]);

/// A parameter that may be left out, and is otherwise given by name.
const fn option(name: &'static str, kind: ParameterKind) -> Parameter {
    Parameter::new(name, kind).with(Presence::Optional).named()
}

type MakeReport = fn(&Arguments) -> Result<Report, ArgumentError>;

pub const REPORTS: &[Entry<MakeReport>] = &[
    entry(
        "solution",
        &[],
        "z*, x*, the price of budget, reduced costs, the blocks and the lower bound.",
        |_| Ok(Report::Solution),
    ),
    entry(
        "budgets",
        &[],
        "The frontier's bends, and the least budgets that reach 90, 95, 99 and 99.9% of the most that money can buy.",
        |_| Ok(Report::Budgets),
    ),
    entry(
        "comparison",
        &[Parameter::new("metric", ParameterKind::Metric).with(Presence::Many { at_least: 0 })],
        "Each policy's results at the horizon, or just the metrics named, and the best policy.",
        |arguments| Ok(Report::Comparison(arguments.metrics("metric"))),
    ),
    entry(
        "each_run",
        &[Parameter::new("metric", ParameterKind::Metric).with(Presence::Many { at_least: 1 })],
        "The metrics at the horizon, with a row for each case, policy and run, and what that run drew.",
        |arguments| Ok(Report::EachRun(arguments.metrics("metric"))),
    ),
    entry(
        "table",
        &[Parameter::new("metric", ParameterKind::Metric)],
        "One metric at the horizon, for policies against cases, with the best of each case marked.",
        |arguments| Ok(Report::Table(arguments.metrics("metric")[0])),
    ),
    entry(
        "allocation",
        &[],
        "Each policy's share of pulls per arm, beside x*.",
        |_| Ok(Report::Allocation),
    ),
    entry(
        "blocks",
        &[],
        "Each block policy's sampling, optimal and non-optimal blocks.",
        |_| Ok(Report::Blocks),
    ),
    entry(
        "growth",
        &[Parameter::new("metric", ParameterKind::Metric)],
        "A metric at the checkpoints.",
        |arguments| Ok(Report::Growth(arguments.metrics("metric")[0])),
    ),
    entry(
        "trace",
        &[
            Parameter::new("policy", ParameterKind::Policy),
            Parameter::number("periods", Domain::Whole(1, MAX_TRACED_PERIODS))
                .with(Presence::Default("40")),
            Parameter::new("run", RUN).with(Presence::Default("1")),
        ],
        "The first periods of one run: a row for each pull, or for each stretch that the run leapt over.",
        |arguments| {
            Ok(Report::Trace {
                policy: arguments.position("policy"),
                periods: arguments.whole("periods"),
                run: run_choice(arguments).expect("the run has a default"),
            })
        },
    ),
    entry(
        PLOT,
        &[
            Parameter::new(
                "metric",
                ParameterKind::MetricOr(&["frontier", "optimum", "price"]),
            ),
            option("against", ParameterKind::SweptName).choice(),
            option("run", RUN).choice(),
            option("scale", SCALE),
            option("y_scale", SCALE),
            option("x_label", ParameterKind::Text),
            option("y_label", ParameterKind::Text),
        ],
        "A metric against the periods or a swept name, or the `frontier` of cost and mean.",
        plot,
    ),
];

/// Whether `name` is that of a report which draws nothing.
pub fn is_table(name: &str) -> bool {
    find(REPORTS, name).is_some_and(|entry| entry.about.name != PLOT)
}

fn plot(arguments: &Arguments) -> Result<Report, ArgumentError> {
    let axes = PlotAxes {
        log_x: arguments.is_word("scale", "log"),
        log_y: arguments.is_word("y_scale", "log"),
        x_label: arguments.text("x_label").map(String::from),
        y_label: arguments.text("y_label").map(String::from),
    };
    let subject = match arguments.get("metric") {
        Some(&ArgumentValue::Metric(metric)) => Subject::Metric(metric),
        Some(ArgumentValue::Word("optimum")) => Subject::Optimum,
        Some(ArgumentValue::Word("price")) => Subject::Price,
        _ => return frontier(arguments, axes),
    };
    if let Some(sweep) = arguments.maybe_position("against") {
        return Ok(Report::Against {
            subject,
            sweep,
            axes,
        });
    }
    let Subject::Metric(metric) = subject else {
        let message = "this does not change from period to period";
        let help = "plot it against a swept name, as in `plot(optimum, against = b)`";
        return Err(ArgumentError::new(
            Code::MissingArgument,
            "metric",
            message,
            help,
        ));
    };
    let run = run_choice(arguments);
    Ok(Report::Curve(CurvePlot { metric, run }, axes))
}

fn run_choice(arguments: &Arguments) -> Option<RunChoice> {
    Some(match arguments.get("run")? {
        ArgumentValue::Word("median") => RunChoice::Median,
        ArgumentValue::Word(_) => RunChoice::Worst,
        _ => RunChoice::Number(arguments.whole("run")),
    })
}

fn frontier(arguments: &Arguments, axes: PlotAxes) -> Result<Report, ArgumentError> {
    for extra in ["against", "run"] {
        if arguments.get(extra).is_some() {
            let message = format!("the frontier takes no `{extra}`");
            let help = "write `plot(frontier)`";
            return Err(ArgumentError::new(
                Code::ExtraArgument,
                extra,
                message,
                help,
            ));
        }
    }
    Ok(Report::Frontier(axes))
}

//! Random scenarios that follow the grammar and the catalogue, and so get past the parser.

use super::choice::Chooser;
use crate::catalogue::{Group, ParameterKind};
use crate::syntax::Keyword;

/// A valid start, which declares most of the names that the random statements use.
const PRELUDE: &str = "let x = 2
let v = [0.25, 0.75]
arm a cost 1 reward constant(x)
arm ad cost 6 + i reward bernoulli(v[i]) for i in 1..2
policy greedy
";

/// Ordinary numbers, and those at the edges of floats and of whole numbers.
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "7",
    "0.5",
    ".25",
    "1.5",
    "10",
    "1_000",
    "1e6",
    "1e12",
    "1e-7",
    "1e100",
    "1e308",
    "1e-320",
    "0.000",
    "9007199254740993",
    "18446744073709551615",
];

/// Names of every kind, most of which are wrong in a calculation.
const NAMES: &[&str] = &[
    "x", "x", "y", "v", "i", "a", "b", "t", "m", "mean", "pulls", "optimum", "greedy", "sbp",
    "ad[1]", "\"a b\"", "é",
];

pub fn scenario(chooser: &mut Chooser) -> String {
    let mut text = budget(chooser) + PRELUDE;
    text += chooser.one_of(&["let y = 3\n", "sweep y in [1.5, 3]\n"]);
    for _ in 0..=chooser.below(3) {
        text += &statement(chooser);
        text += chooser.one_of(&["\n", "\n", "\n\n\n", " # why\n", "\n\t", "\r\n"]);
    }
    text
}

fn budget(chooser: &mut Chooser) -> String {
    let amount = chooser.one_of(NUMBERS);
    match chooser.below(8) {
        0 => format!("budget {amount} in total\n"),
        1 => format!("budget 5 opening {amount}\n"),
        2 => format!("budget {amount} OPENING 100\n"),
        _ => "budget 5\n".into(),
    }
}

/// What follows `cost`: an amount or a distribution, and perhaps a cap.
fn cost(chooser: &mut Chooser) -> String {
    let mut cost = if chooser.one_in(2) {
        call(chooser, Group::Distribution, 1)
    } else {
        expression(chooser, 2)
    };
    if chooser.one_in(3) {
        cost += &format!(" cap {}", expression(chooser, 1));
    }
    cost
}

pub fn statement(chooser: &mut Chooser) -> String {
    let keywords: Vec<Keyword> = Keyword::all().collect();
    let keyword = chooser.one_of(&keywords);
    let name = chooser.one_of(&["p", "q", "\"p q\"", "名", "cost", "cap", "idle"]);
    let value = expression(chooser, 2);
    let for_clause = chooser.one_of(&["", "", "", " for i in 2..3", " FOR i IN v"]);
    match keyword {
        Keyword::Title | Keyword::Arms => keyword.example().into(),
        Keyword::Arm => {
            let reward = call(chooser, Group::Distribution, 1);
            let cost = cost(chooser);
            format!("arm {name} cost {cost} reward {reward}{for_clause}")
        }
        Keyword::Feedback => {
            let clauses = chooser.one_of(&["after", "every", "after x every"]);
            format!("feedback {clauses} {value}")
        }
        // A second budget would always be an error, so its turn goes to another policy.
        Keyword::Budget | Keyword::Policy => {
            let naming = chooser.one_of(&["", "", "p = "]);
            let policy = call(chooser, Group::Policy, 2);
            format!("policy {naming}{policy}{for_clause}")
        }
        Keyword::Let => format!("let {name}={value}"),
        Keyword::Sweep => format!("sweep {name} in {}", list(chooser, 1)),
        Keyword::Checkpoints => format!("checkpoints {}", list(chooser, 1)),
        Keyword::Report => {
            let report = call(chooser, Group::Report, 1);
            let destination = chooser.one_of(&["", "", " to \"a.csv\"", " to \"a/b.svg\""]);
            format!("report {report}{destination}")
        }
        Keyword::Expect => {
            let group = chooser.one_of(&[Group::Measure, Group::Metric]);
            let result = call(chooser, group, 1);
            let relation = chooser.one_of(&["==", " < ", " != ", "~= 1 within "]);
            format!("expect {result}{relation}{value}")
        }
        Keyword::Horizon | Keyword::Runs | Keyword::Seed => format!("{} {value}", keyword.word()),
    }
}

/// An expression that is nested at most `depth` deep.
pub fn expression(chooser: &mut Chooser, depth: usize) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        let operands = chooser.one_of(&[NUMBERS, NUMBERS, &["x", "y"], NAMES]);
        return chooser.one_of(operands).into();
    };
    let inner = expression(chooser, depth);
    match chooser.below(10) {
        0 | 1 => {
            let operator = chooser.one_of(&["+", " - ", "*", " / ", "^", " ^ -"]);
            let right = expression(chooser, depth);
            format!("{inner}{operator}{right}")
        }
        2 => format!("-{inner}"),
        3 => {
            let gap = chooser.one_of(&["", " ", "\n", " # why\n"]);
            format!("({inner}{gap})")
        }
        4 => call(chooser, Group::Function, depth),
        5 => format!("({})[{inner}]", list(chooser, depth)),
        _ => inner,
    }
}

fn list(chooser: &mut Chooser, depth: usize) -> String {
    match chooser.below(4) {
        0 => "v".into(),
        1 => {
            let from = chooser.one_of(&["0", "1", "x", ".5"]);
            let to = chooser.one_of(&[".5", "3", "y", "sqrt(8)"]);
            let step = chooser.one_of(&["", " step .5", " step -1"]);
            format!("{from} .. {to}{step}")
        }
        _ => {
            let first = expression(chooser, depth);
            let comma = chooser.one_of(&[",", ", ", ",\n", "\n# why\n,"]);
            let second = expression(chooser, depth);
            format!("[{first}{comma}{second}]")
        }
    }
}

/// A call of one of the built-ins in `group`.
fn call(chooser: &mut Chooser, group: Group, depth: usize) -> String {
    let built_in = chooser.one_of(&group.members());
    let mut arguments = Vec::new();
    for parameter in built_in.parameters {
        let may_be_left_out = !parameter.is_required() || parameter.is_choice;
        if may_be_left_out && chooser.one_in(2) {
            continue;
        }
        let value = argument(chooser, parameter.kind, depth);
        if parameter.must_be_named || chooser.one_in(3) {
            arguments.push(format!("{}={value}", parameter.name));
        } else {
            arguments.push(value);
        }
    }
    let mut call = built_in.name.to_string();
    if chooser.one_in(8) {
        call.make_ascii_uppercase();
    }
    if !arguments.is_empty() {
        call += &format!("({})", arguments.join(","));
    }
    call
}

fn argument(chooser: &mut Chooser, kind: ParameterKind, depth: usize) -> String {
    let choices: &[&str] = match kind {
        ParameterKind::Number(_) | ParameterKind::Column { .. } => {
            return expression(chooser, depth);
        }
        ParameterKind::Distribution => return call(chooser, Group::Distribution, depth),
        ParameterKind::List(_) => return list(chooser, 0),
        ParameterKind::Formula(_) => {
            let start = chooser.one_of(&["m^", "mean + ", "t / pulls * "]);
            return format!("{start}{}", expression(chooser, depth));
        }
        ParameterKind::Metric | ParameterKind::MetricOr(_) => {
            &["regret", "balance", "frontier", "optimum"]
        }
        ParameterKind::Word(words) | ParameterKind::Run(words) => words,
        ParameterKind::Policy => &["greedy", "p", "sbp", "sbp(b = 3)"],
        ParameterKind::Arm => &["a", "ad[2]", "ad[y]"],
        ParameterKind::Text => &["\"50% $\"", "y"],
        ParameterKind::SweptName => &["y"],
    };
    chooser.one_of(choices).into()
}

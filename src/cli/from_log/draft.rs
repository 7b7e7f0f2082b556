//! The statements and comments of a scenario for a log.

use std::path::Path;

use super::{budgets, guesses};
use crate::diagnostic::spelt;
use crate::log::{Columns, Survey, as_string};
use crate::model::{Arm, Fraction, Number};
use crate::text::{counted, listed, printable};

const LINE_WIDTH: usize = 100;
/// Costs that differ by a larger factor than this are plotted on a logarithmic axis.
const WIDEST_LINEAR_RANGE: f64 = 30.0;
/// A log without costs gets this many examples of a line that prices an arm.
const PRICED_EXAMPLES: usize = 3;

const POLICIES: &str = "\
# The policies start knowing nothing, and learn as they go. Set the horizon to the pulls you expect.
policy thrifty
policy thompson

horizon 10_000
runs 100
";

pub struct Draft<'a> {
    /// The log's path from the scenario's folder.
    pub path: String,
    pub survey: &'a Survey,
    /// A sentence for each guess that could well be wrong.
    pub doubts: Vec<String>,
    pub columns: Columns,
    /// There are none if the log cannot be read with those columns.
    pub arms: Vec<Arm>,
}

impl Draft<'_> {
    /// The name for the one arm of a log that does not name its arms.
    pub fn lone_arm(&self) -> Option<String> {
        if self.columns.name.is_some() || self.columns.is_wide() {
            return None;
        }
        let stem = Path::new(&self.path).file_prefix().unwrap_or_default();
        Some(printable(&stem.to_string_lossy()).into())
    }

    pub fn text(&self) -> String {
        let budgets = budgets::along_frontier(&self.arms);
        let sections = if budgets.is_empty() {
            [
                "title \"Which arm is best?\"\n".into(),
                self.arms_section(),
                self.no_budget_section(),
                POLICIES.into(),
                "report solution\nreport comparison\n".into(),
            ]
        } else {
            [
                "title \"What does more budget buy?\"\n".into(),
                self.arms_section(),
                sweep_section(&budgets),
                POLICIES.into(),
                self.reports_for_sweep(),
            ]
        };
        sections.join("\n")
    }

    fn arms_section(&self) -> String {
        let mut text = comment("The meanings of the columns are guesses, so check them.");
        let mut sentences = guesses::explanations(&self.columns);
        sentences.extend(self.doubts.clone());
        sentences.extend(guesses::unused(self.survey, &self.columns));
        for sentence in &sentences {
            text += &wrapped(sentence, "# - ", "#   ");
        }
        if self.arms.len() > 1 {
            let count = counted(self.arms.len() as u64, "arm");
            let names = listed(self.arms.iter().map(|arm| printable(&arm.name)), "and");
            text += &comment(&format!("That makes {count}: {names}."));
        }
        let opening = match self.lone_arm() {
            Some(name) => format!("arm {}", spelt(&name)),
            None => "arms".into(),
        };
        text + &format!("{opening} {}\n", self.source())
    }

    fn source(&self) -> String {
        format!("from {}({})", as_string(&self.path), self.columns)
    }

    fn no_budget_section(&self) -> String {
        let mut text = String::new();
        if self.columns.cost.is_some() {
            text += &comment("The arms' costs leave a budget nothing to decide.");
        } else if self.arms.len() > 1 {
            text += &comment(
                "No column looks like costs. To choose under a budget, replace `arms from` with a \
                 line and a price for each arm, and `unlimited` with the money for one pull:",
            );
            for (price, arm) in (1..=PRICED_EXAMPLES).zip(&self.arms) {
                let name = spelt(&arm.name);
                text += &format!(
                    "#   arm {} cost {price} {}\n",
                    printable(&name),
                    self.source()
                );
            }
        }
        text + "budget unlimited\n"
    }

    fn reports_for_sweep(&self) -> String {
        let costs = || self.arms.iter().map(|arm| arm.cost.mean().to_f64());
        let lowest = costs().fold(f64::INFINITY, f64::min);
        let highest = costs().fold(0.0, f64::max);
        let is_wide = lowest > 0.0 && highest > WIDEST_LINEAR_RANGE * lowest;
        let scale = if is_wide { ", scale = log" } else { "" };
        format!(
            "report budgets\n\
             report plot(frontier{scale})\n\
             report solution\n\
             report comparison(regret, average_reward, average_cost)\n"
        )
    }
}

fn sweep_section(budgets: &[Fraction]) -> String {
    let amounts = budgets
        .iter()
        .map(|budget| Number::Exact(budget.clone()).to_string());
    let amounts = amounts.collect::<Vec<_>>().join(", ");
    let explanation =
        comment("The money for one pull, along the frontier. Put in your own budget.");
    format!("{explanation}sweep money in [{amounts}]\nbudget money\n")
}

fn comment(sentence: &str) -> String {
    wrapped(sentence, "# ", "# ")
}

fn wrapped(sentence: &str, first_indent: &str, later_indent: &str) -> String {
    let layout = textwrap::Options::new(LINE_WIDTH)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .initial_indent(first_indent)
        .subsequent_indent(later_indent);
    textwrap::fill(sentence, layout) + "\n"
}

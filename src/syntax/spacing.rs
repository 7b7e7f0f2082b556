//! Writes the tokens of one statement with the canonical blanks and letter case.

use pest::iterators::Pair;

use super::grammar::Rule;
use super::read::recognise;
use crate::diagnostic::Span;

const INDENT: &str = "    ";

// An arm is written in three cells, so that neighbouring arms can be aligned. The first has its
// keyword and its name.
const COST_CELL: usize = 1;
const REWARD_CELL: usize = 2;
pub const ARM_CELLS: usize = 3;

/// The statement at `span`, in three cells if it is an arm and otherwise in one. It keeps the line
/// breaks and comments inside its brackets.
pub fn statement_cells(text: &str, span: Span) -> Vec<String> {
    write_cells(Rule::statement, text, span)
}

/// The expression at `span` in the canonical layout, without its line breaks and comments.
pub fn one_line(text: &str, span: Span) -> String {
    write_cells(Rule::lone_expression, text, span).concat()
}

/// For each line of the `gap` between two tokens, its comment if it has one.
pub fn comment_of_each_line(gap: &str) -> Vec<Option<String>> {
    let gap = gap.replace("\r\n", "\n");
    gap.split(['\n', '\r']).map(comment_of_line).collect()
}

fn comment_of_line(line: &str) -> Option<String> {
    let start = line.find('#')?;
    Some(line[start..].trim_end().to_string())
}

fn write_cells(rule: Rule, text: &str, span: Span) -> Vec<String> {
    let mut writer = TokenWriter {
        source: &text[span.range()],
        keeps_line_breaks: rule == Rule::statement,
        cells: vec![String::new()],
        depth: 0,
        previous_end: 0,
        previous_attaches: true,
    };
    for pair in recognise(rule, text, span).expect("it has been parsed before") {
        writer.write_pair(pair, rule, false);
    }
    writer.cells
}

struct TokenWriter<'a> {
    /// The statement as it was written.
    source: &'a str,
    keeps_line_breaks: bool,
    cells: Vec<String>,
    /// How many brackets are open.
    depth: usize,
    /// Where the previous token ends in `source`.
    previous_end: usize,
    /// Whether the previous token takes no space after it.
    previous_attaches: bool,
}

impl TokenWriter<'_> {
    fn write_pair(&mut self, pair: Pair<Rule>, parent: Rule, names_built_in: bool) {
        let rule = pair.as_rule();
        if rule == Rule::EOI {
            return;
        }
        let children = pair.clone().into_inner();
        if children.is_empty() {
            self.write_token(&pair, parent, names_built_in);
            return;
        }
        // A bare word in an expression may be a variable, whose letter case matters. The name in
        // any other call is a built-in, which matches in any case.
        let may_be_variable = children.len() == 1 && parent == Rule::expression;
        let calls_built_in = rule == Rule::call && !may_be_variable;
        for child in children {
            self.write_pair(child, rule, calls_built_in);
        }
    }

    fn write_token(&mut self, token: &Pair<Rule>, parent: Rule, names_built_in: bool) {
        let rule = token.as_rule();
        let spelling = token.as_str();
        match rule {
            Rule::COST => self.cells.resize(COST_CELL + 1, String::new()),
            Rule::REWARD => self.cells.resize(REWARD_CELL + 1, String::new()),
            Rule::FROM if parent == Rule::arm => self.cells.resize(REWARD_CELL + 1, String::new()),
            _ => {}
        }

        let gap = &self.source[self.previous_end..token.as_span().start()];
        if self.keeps_line_breaks && gap.contains(['\n', '\r']) {
            self.write_line_break(gap, closes_bracket(rule));
        } else if self.needs_space_before(token, parent) {
            self.push(" ");
        }

        let has_capitals = spelling.contains(|c: char| c.is_ascii_uppercase());
        if has_capitals && (names_built_in || rule.keyword().is_some()) {
            self.push(&spelling.to_ascii_lowercase());
        } else {
            self.push(spelling);
        }

        if opens_bracket(rule) {
            self.depth += 1;
        } else if closes_bracket(rule) {
            self.depth -= 1;
        }
        self.previous_end = token.as_span().end();
        self.previous_attaches = opens_bracket(rule) || rule == Rule::negate || is_tight(token);
    }

    /// Keeps the comments of `gap`, drops its blank lines, and indents the next token.
    fn write_line_break(&mut self, gap: &str, before_closing_bracket: bool) {
        for (line, comment) in comment_of_each_line(gap).iter().enumerate() {
            let Some(comment) = comment else {
                continue;
            };
            if line == 0 {
                self.push("  ");
            } else {
                self.start_line(self.depth);
            }
            self.push(comment);
        }
        self.start_line(self.depth - usize::from(before_closing_bracket));
    }

    fn needs_space_before(&self, token: &Pair<Rule>, parent: Rule) -> bool {
        let cell = self.cells.last().expect("there is always a cell");
        // Without the space, `0.. .5` would have three dots in a row.
        if cell.ends_with("..") && token.as_str().starts_with('.') {
            return true;
        }
        let rule = token.as_rule();
        let attaches = closes_bracket(rule)
            || rule == Rule::comma
            || is_tight(token)
            || (opens_bracket(rule)
                && matches!(parent, Rule::arguments | Rule::if_arguments | Rule::index));
        !(attaches || self.previous_attaches || cell.is_empty())
    }

    fn start_line(&mut self, depth: usize) {
        self.push("\n");
        self.push(&INDENT.repeat(depth));
    }

    fn push(&mut self, text: &str) {
        *self.cells.last_mut().expect("there is always a cell") += text;
    }
}

fn opens_bracket(rule: Rule) -> bool {
    matches!(rule, Rule::open_round | Rule::open_square)
}

fn closes_bracket(rule: Rule) -> bool {
    matches!(rule, Rule::close_round | Rule::close_square)
}

/// Whether the token takes no space on either side.
fn is_tight(token: &Pair<Rule>) -> bool {
    matches!(token.as_str(), ".." | "^")
}

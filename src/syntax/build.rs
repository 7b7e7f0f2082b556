//! Builds the syntax tree from the pairs that the grammar recognised.
//!
//! Each method reads the children of one rule of `grammar/bandit.pest`, in that rule's order.

use std::iter::Peekable;

use pest::iterators::{Pair, Pairs};

use super::grammar::Rule;
use super::keyword::Keyword;
use super::limits::{MAX_ARGUMENTS, MAX_DEPTH, too_deep, too_large_number, too_many_arguments};
use super::mistake;
use super::tree::{
    Argument, ArmReward, ArmStatement, BudgetStatement, Call, Condition, CostClause, Expression,
    ExpressionKind, FeedbackStatement, ForClause, LogClause, Name, Parsed, PolicyStatement,
    Relation, StatementKind,
};
use super::words::{name_text, path_text};
use crate::diagnostic::Span;
use crate::formula::{Comparison, Operation};
use crate::model::Number;

// An operator of higher precedence holds its operands more tightly.
const SUM_PRECEDENCE: u8 = 1;
const PRODUCT_PRECEDENCE: u8 = 2;
const NEGATION_PRECEDENCE: u8 = 3;
const POWER_PRECEDENCE: u8 = 4;

/// `pairs` were recognised in the statement that starts at `offset` in `text`.
pub fn statement(pairs: Pairs<Rule>, text: &str, offset: usize) -> Parsed<StatementKind> {
    let mut outermost = Children::outermost(pairs, text, offset);
    let statement = outermost.next();
    let rule = statement.as_rule();
    outermost.children_of(statement).statement(rule)
}

pub fn lone_expression(pairs: Pairs<Rule>, text: &str) -> Parsed<Expression> {
    Children::outermost(pairs, text, 0).expression()
}

/// The children of one pair that have not been read yet.
struct Children<'a> {
    pairs: Peekable<Pairs<'a, Rule>>,
    /// The whole file.
    text: &'a str,
    /// Where the statement starts in the file. The pairs count their positions from there.
    offset: usize,
    /// How many brackets and operators enclose these children.
    depth: usize,
}

impl<'a> Children<'a> {
    fn outermost(pairs: Pairs<'a, Rule>, text: &'a str, offset: usize) -> Self {
        Self {
            pairs: pairs.peekable(),
            text,
            offset,
            depth: 0,
        }
    }

    fn children_of(&self, pair: Pair<'a, Rule>) -> Self {
        Self {
            pairs: pair.into_inner().peekable(),
            ..*self
        }
    }

    fn next(&mut self) -> Pair<'a, Rule> {
        self.pairs.next().expect("the grammar requires this part")
    }

    fn next_if(&mut self, rule: Rule) -> Option<Pair<'a, Rule>> {
        self.pairs.next_if(|pair| pair.as_rule() == rule)
    }

    fn is_at(&mut self, rule: Rule) -> bool {
        self.pairs.peek().is_some_and(|pair| pair.as_rule() == rule)
    }

    /// Passes over a keyword or a mark that the grammar requires here.
    fn skip(&mut self, rule: Rule) {
        let skipped = self.next();
        debug_assert_eq!(skipped.as_rule(), rule);
    }

    /// Passes over an optional keyword or mark, and says whether it was there.
    fn skip_if(&mut self, rule: Rule) -> bool {
        self.next_if(rule).is_some()
    }

    fn span(&self, pair: &Pair<Rule>) -> Span {
        let span = pair.as_span();
        Span::new(self.offset + span.start(), self.offset + span.end())
    }

    fn statement(&mut self, rule: Rule) -> Parsed<StatementKind> {
        let keyword = self.next();
        match rule {
            Rule::title => Ok(StatementKind::Title(self.name())),
            Rule::budget => Ok(StatementKind::Budget(Box::new(self.budget()?))),
            Rule::feedback => Ok(StatementKind::Feedback(Box::new(FeedbackStatement {
                after: self.clause(Rule::AFTER)?,
                every: self.clause(Rule::EVERY)?,
            }))),
            Rule::arm => self.arm(),
            Rule::arms => Ok(StatementKind::Arms(self.log_clause()?)),
            Rule::policy => self.policy(),
            Rule::let_ => {
                let name = self.name_before(Rule::equals);
                Ok(StatementKind::Let(name, self.expression()?))
            }
            Rule::sweep => {
                let name = self.name_before(Rule::IN);
                Ok(StatementKind::Sweep(name, self.expression()?))
            }
            Rule::report => {
                let call = self.call()?;
                let path = self.skip_if(Rule::TO).then(|| self.name());
                Ok(StatementKind::Report { call, path })
            }
            Rule::expect_error => {
                self.skip(Rule::ERROR);
                Ok(StatementKind::ExpectError(self.name()))
            }
            Rule::expect => self.condition(),
            Rule::horizon | Rule::runs | Rule::seed | Rule::checkpoints => {
                let keyword = Keyword::named(keyword.as_str()).expect("the grammar matched it");
                Ok(StatementKind::Setting(keyword, self.expression()?))
            }
            _ => unreachable!("{rule:?} is not a statement"),
        }
    }

    /// Reads the value of an optional clause, which starts with `keyword`.
    fn clause(&mut self, keyword: Rule) -> Parsed<Option<Expression>> {
        self.skip_if(keyword).then(|| self.expression()).transpose()
    }

    fn budget(&mut self) -> Parsed<BudgetStatement> {
        if self.is_at(Rule::UNLIMITED) {
            return Ok(BudgetStatement::Unlimited);
        }
        let amount = self.expression()?;
        if self.is_at(Rule::IN) {
            return Ok(BudgetStatement::Total(amount));
        }
        Ok(BudgetStatement::PerPeriod {
            income: amount,
            opening: self.clause(Rule::OPENING)?,
        })
    }

    fn cost_clause(&mut self) -> Parsed<Option<CostClause>> {
        let Some(value) = self.clause(Rule::COST)? else {
            return Ok(None);
        };
        let cap = self.clause(Rule::CAP)?;
        Ok(Some(CostClause { value, cap }))
    }

    fn arm(&mut self) -> Parsed<StatementKind> {
        let name = self.name();
        let cost = self.cost_clause()?;
        let reward = match self.clause(Rule::REWARD)? {
            Some(distribution) => ArmReward::Drawn(distribution),
            None => ArmReward::Logged(self.log_clause()?),
        };
        Ok(StatementKind::Arm(Box::new(ArmStatement {
            name,
            cost,
            reward,
            for_clause: self.for_clause()?,
        })))
    }

    fn log_clause(&mut self) -> Parsed<Box<LogClause>> {
        self.skip(Rule::FROM);
        let string = self.next();
        let path = Name {
            span: self.span(&string),
            text: path_text(string.as_str()),
        };
        // The columns are checked like the arguments of any call, and errors use this name for it.
        let callee = Name {
            span: path.span,
            text: "from".into(),
        };
        let columns = self.call_of(callee)?;
        Ok(Box::new(LogClause { path, columns }))
    }

    fn policy(&mut self) -> Parsed<StatementKind> {
        let is_named = !self.is_at(Rule::call);
        Ok(StatementKind::Policy(Box::new(PolicyStatement {
            name: is_named.then(|| self.name_before(Rule::equals)),
            call: self.call()?,
            for_clause: self.for_clause()?,
        })))
    }

    fn condition(&mut self) -> Parsed<StatementKind> {
        let left = self.expression()?;
        let sign = self.next();
        let right = self.expression()?;
        let relation = if sign.as_rule() == Rule::about {
            self.skip(Rule::WITHIN);
            Relation::Within(self.expression()?)
        } else {
            Relation::Compare(comparison(&sign))
        };
        Ok(StatementKind::Expect(Box::new(Condition {
            left,
            relation,
            right,
        })))
    }

    fn for_clause(&mut self) -> Parsed<Option<ForClause>> {
        let Some(pair) = self.next_if(Rule::for_clause) else {
            return Ok(None);
        };
        let mut clause = self.children_of(pair);
        clause.skip(Rule::FOR);
        Ok(Some(ForClause {
            variable: clause.name_before(Rule::IN),
            values: clause.expression()?,
        }))
    }

    fn name(&mut self) -> Name {
        let pair = self.next();
        Name {
            span: self.span(&pair),
            text: name_text(pair.as_str()),
        }
    }

    /// Reads a name, and passes over the keyword or mark after it.
    fn name_before(&mut self, follower: Rule) -> Name {
        let name = self.name();
        self.skip(follower);
        name
    }

    fn call(&mut self) -> Parsed<Call> {
        let pair = self.next();
        let mut call = self.children_of(pair);
        let name = call.name();
        call.call_of(name)
    }

    /// Reads the arguments, if there are any, that follow `name`.
    fn call_of(&mut self, name: Name) -> Parsed<Call> {
        let is_arguments =
            |pair: &Pair<Rule>| matches!(pair.as_rule(), Rule::arguments | Rule::if_arguments);
        let Some(pair) = self.pairs.next_if(is_arguments) else {
            return Ok(Call {
                span: name.span,
                name,
                arguments: Vec::new(),
            });
        };
        let span = name.span.to(self.span(&pair));
        if count_children(&pair, &[Rule::expression]) > MAX_ARGUMENTS {
            return Err(too_many_arguments(span).into());
        }
        let call = Call {
            span,
            name,
            arguments: self.children_of(pair).bracketed_items(Self::argument)?,
        };
        mistake::check_call_commas(self.text, &call)?;
        Ok(call)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let is_named = self.is_at(Rule::parameter);
        let parameter = is_named.then(|| self.name_before(Rule::equals));
        let mut value = self.expression()?;
        if let Some(sign) = self.next_if(Rule::comparison) {
            let operation = Operation::Compare(comparison(&sign));
            let right = self.expression()?;
            value = Expression {
                span: value.span.to(right.span),
                kind: ExpressionKind::Apply(operation, vec![value, right]),
            };
        }
        Ok(Argument { parameter, value })
    }

    /// Reads the items between two brackets, and passes over the brackets and commas.
    fn bracketed_items<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while let Some(_bracket_or_comma) = self.pairs.next() {
            if self.is_at(Rule::expression) || self.is_at(Rule::parameter) {
                items.push(item(self)?);
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    /// Reads the one expression between the brackets of `pair`.
    fn bracketed_expression(&self, pair: Pair<'a, Rule>) -> Parsed<Expression> {
        let mut children = self.children_of(pair);
        let _opening_bracket = children.next();
        children.expression()
    }

    fn expression(&mut self) -> Parsed<Expression> {
        let pair = self.next();
        // Each of these can add a level to the tree, which is later walked recursively.
        let levels = count_children(&pair, &[Rule::operator, Rule::negate, Rule::index]);
        let depth = self.depth + levels;
        if depth > MAX_DEPTH {
            return Err(too_deep(self.span(&pair)).into());
        }
        let mut children = self.children_of(pair);
        children.depth = depth + 1;
        let first = children.calculation(SUM_PRECEDENCE)?;
        if children.skip_if(Rule::dots) {
            children.range_from(first)
        } else {
            Ok(first)
        }
    }

    /// Reads what follows the `..` of a range.
    fn range_from(&mut self, from: Expression) -> Parsed<Expression> {
        let from = Box::new(from);
        let to = Box::new(self.calculation(SUM_PRECEDENCE)?);
        let mut step = None;
        if self.skip_if(Rule::STEP) {
            step = Some(Box::new(self.calculation(SUM_PRECEDENCE)?));
        }
        let last = step.as_ref().unwrap_or(&to);
        Ok(Expression {
            span: from.span.to(last.span),
            kind: ExpressionKind::Range { from, to, step },
        })
    }

    /// Reads operands for as long as the operators between them have at least this precedence.
    fn calculation(&mut self, least_precedence: u8) -> Parsed<Expression> {
        let mut left = self.indexed_operand()?;
        while let Some((operation, precedence)) = self.peek_operator()
            && precedence >= least_precedence
        {
            self.skip(Rule::operator);
            // Only `^` groups to the right, so only it takes in another operator like itself.
            let right = match operation {
                Operation::Power => self.calculation(precedence)?,
                _ => self.calculation(precedence + 1)?,
            };
            left = Expression {
                span: left.span.to(right.span),
                kind: ExpressionKind::Apply(operation, vec![left, right]),
            };
        }
        Ok(left)
    }

    /// The operation and precedence of the next child, if it is an operator.
    fn peek_operator(&mut self) -> Option<(Operation, u8)> {
        if !self.is_at(Rule::operator) {
            return None;
        }
        Some(match self.pairs.peek()?.as_str() {
            "+" => (Operation::Add, SUM_PRECEDENCE),
            "-" => (Operation::Subtract, SUM_PRECEDENCE),
            "*" => (Operation::Multiply, PRODUCT_PRECEDENCE),
            "/" => (Operation::Divide, PRODUCT_PRECEDENCE),
            "^" => (Operation::Power, POWER_PRECEDENCE),
            other => unreachable!("`{other}` is not an operator"),
        })
    }

    /// Reads an operand, and each `[POSITION]` after it.
    fn indexed_operand(&mut self) -> Parsed<Expression> {
        let mut operand = self.operand()?;
        while let Some(pair) = self.next_if(Rule::index) {
            operand = Expression {
                span: operand.span.to(self.span(&pair)),
                kind: ExpressionKind::Index {
                    list: Box::new(operand),
                    position: Box::new(self.bracketed_expression(pair)?),
                },
            };
        }
        Ok(operand)
    }

    fn operand(&mut self) -> Parsed<Expression> {
        if self.is_at(Rule::call) {
            return self.name_or_call();
        }
        let pair = self.next();
        let mut span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::negate => {
                let operand = self.calculation(NEGATION_PRECEDENCE)?;
                span = span.to(operand.span);
                ExpressionKind::Apply(Operation::Negate, vec![operand])
            }
            Rule::number => {
                mistake::check_comma_before_number(self.text, span)?;
                let number = Number::from_decimal(&pair.as_str().replace('_', ""));
                ExpressionKind::Number(number.map_err(|_| too_large_number(span))?)
            }
            Rule::string => ExpressionKind::Name(name_text(pair.as_str())),
            Rule::group => self.bracketed_expression(pair)?.kind,
            Rule::list => {
                mistake::check_list_commas(self.text, span)?;
                ExpressionKind::List(self.children_of(pair).bracketed_items(Self::expression)?)
            }
            other => unreachable!("{other:?} is not an operand"),
        };
        Ok(Expression { span, kind })
    }

    fn name_or_call(&mut self) -> Parsed<Expression> {
        let call = self.call()?;
        let span = call.span;
        let has_brackets = span != call.name.span;
        let kind = if has_brackets {
            ExpressionKind::Call(Box::new(call))
        } else {
            ExpressionKind::Name(call.name.text)
        };
        Ok(Expression { span, kind })
    }
}

fn comparison(sign: &Pair<Rule>) -> Comparison {
    let is_spelt = |comparison: &Comparison| comparison.sign() == sign.as_str();
    let found = Comparison::ALL.into_iter().find(is_spelt);
    found.expect("the grammar has these signs")
}

/// How many of the children of `pair` match one of `rules`.
fn count_children(pair: &Pair<Rule>, rules: &[Rule]) -> usize {
    let children = pair.clone().into_inner();
    children
        .filter(|child| rules.contains(&child.as_rule()))
        .count()
}

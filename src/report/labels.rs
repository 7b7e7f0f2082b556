//! What policies are called in the heading of a column or the legend of a chart.

use foldhash::HashMap;

use super::figure::Column;
use super::table::headed;
use crate::experiment::{PolicyResults, Results};

pub const OVERSPENDS: &str = "(overspends)";

/// More policies than this do not fit side by side.
const MOST_POLICY_COLUMNS: usize = 8;

/// The policies of all the cases, each once, in the order of their first appearance. Policies of
/// different cases are one and the same if they have the same template.
pub struct Roster<'a> {
    members: Vec<Member<'a>>,
    position_by_template: HashMap<&'a str, usize>,
}

struct Member<'a> {
    /// A policy whose name holds a swept value goes by its template, such as `sbp(b = b)`.
    name: &'a str,
    /// Whether it overspends in any case.
    overspends: bool,
}

impl<'a> Roster<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut members = Vec::new();
        let mut position_by_template = HashMap::default();
        for (_, policy) in results.policies() {
            let position = position_by_template.entry(policy.template.as_str());
            let position = *position.or_insert(members.len());
            if position == members.len() {
                members.push(Member {
                    name: &policy.name,
                    overspends: false,
                });
            }
            let member = &mut members[position];
            member.overspends |= policy.overspends();
            if member.name != policy.name {
                member.name = &policy.template;
            }
        }
        Self {
            members,
            position_by_template,
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn position(&self, policy: &PolicyResults) -> usize {
        self.position_by_template[policy.template.as_str()]
    }

    pub fn name(&self, policy: &PolicyResults) -> &'a str {
        self.members[self.position(policy)].name
    }

    /// The policy's name, marked if it overspends.
    pub fn label(&self, policy: &PolicyResults) -> String {
        self.members[self.position(policy)].label()
    }

    pub fn labels(&self) -> Vec<String> {
        self.members.iter().map(Member::label).collect()
    }
}

impl Member<'_> {
    fn label(&self) -> String {
        if self.overspends {
            format!("{} {OVERSPENDS}", self.name)
        } else {
            self.name.into()
        }
    }
}

/// A column for each policy, if all the cases have the same few in the same order.
pub fn policy_columns(results: &Results) -> Option<Vec<Column>> {
    let roster = Roster::new(results);
    let labels = roster.labels();
    let has_them_all = |policies: &[PolicyResults]| {
        let positions = policies.iter().map(|policy| roster.position(policy));
        positions.eq(0..labels.len())
    };
    let is_uniform = results
        .cases
        .iter()
        .all(|case| has_them_all(&case.policies));
    if !is_uniform || labels.len() > MOST_POLICY_COLUMNS {
        return None;
    }
    Some(labels.iter().map(|label| headed(label, label)).collect())
}

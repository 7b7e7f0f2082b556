//! The linear program, solved by trying every basis, and the blocks that play its answers.

use rand::RngExt;

use super::distribution::Random;
use super::instance::Money;

/// Values that differ by less than this are equal but for rounding.
const TIE: f64 = 1e-11;

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Single(usize),
    Pair { cheap: usize, dear: usize },
}

pub struct Lp {
    /// For each arm, the budget less its cost: what a pull adds to the balance.
    pub deltas: Vec<Money>,
}

impl Lp {
    pub fn new(budget: Money, costs: impl Iterator<Item = Money>) -> Self {
        Self {
            deltas: costs.map(|cost| budget - cost).collect(),
        }
    }

    /// Every basis, with its value.
    pub fn valued_bases(&self, scores: &[f64]) -> Vec<(Basis, f64)> {
        let deltas = &self.deltas;
        let mut bases = Vec::with_capacity(deltas.len() * deltas.len());
        let mut add = |basis| bases.push((basis, self.value(basis, scores)));
        for cheap in 0..deltas.len() {
            if deltas[cheap] >= 0.0 {
                add(Basis::Single(cheap));
            }
            for dear in 0..deltas.len() {
                if deltas[cheap] > 0.0 && deltas[dear] < 0.0 {
                    add(Basis::Pair { cheap, dear });
                }
            }
        }
        bases
    }

    /// The share of the dear arm in the mix that spends exactly the budget.
    pub fn dear_share(&self, cheap: usize, dear: usize) -> f64 {
        self.deltas[cheap] / (self.deltas[cheap] - self.deltas[dear])
    }

    /// The reward per period of a basis, if the scores were the means.
    pub fn value(&self, basis: Basis, scores: &[f64]) -> f64 {
        match basis {
            Basis::Single(arm) => scores[arm],
            Basis::Pair { cheap, dear } => {
                let share = self.dear_share(cheap, dear);
                (1.0 - share) * scores[cheap] + share * scores[dear]
            }
        }
    }

    pub fn optimum(&self, scores: &[f64]) -> f64 {
        let values = self
            .valued_bases(scores)
            .into_iter()
            .map(|(_, value)| value);
        values.fold(f64::NEG_INFINITY, f64::max)
    }

    /// An optimal basis, chosen uniformly where there are several.
    pub fn solve(&self, scores: &[f64], random: &mut Random) -> Basis {
        highest(self.valued_bases(scores), random)
    }

    /// Each arm once, with as many more pulls of the first as keep the budget.
    pub fn sampling_block(&self) -> Vec<usize> {
        let mut block: Vec<usize> = (0..self.deltas.len()).collect();
        while self.savings(&block) < 0.0 {
            block.insert(0, 0);
        }
        block
    }

    /// The fewest pulls of a basis that leave nothing over, with those of the cheap arm first.
    pub fn block(&self, basis: Basis) -> Vec<usize> {
        let (cheap, dear) = match basis {
            Basis::Single(arm) => return vec![arm],
            Basis::Pair { cheap, dear } => (cheap, dear),
        };
        let mut block = vec![cheap];
        loop {
            match self.savings(&block) {
                0.0 => return block,
                ..0.0 => block.insert(0, cheap),
                _ => block.push(dear),
            }
        }
    }

    fn savings(&self, block: &[usize]) -> Money {
        block.iter().map(|&arm| self.deltas[arm]).sum()
    }
}

/// The item with the highest value, chosen uniformly among those that tie.
pub fn highest<T>(items: impl IntoIterator<Item = (T, f64)>, random: &mut Random) -> T {
    let mut chosen = None;
    let mut top = f64::NEG_INFINITY;
    let mut ties = 0;
    for (item, value) in items {
        if value > top + TIE {
            chosen = Some(item);
            top = value;
            ties = 1;
        } else if value >= top - TIE {
            // Letting the nth of the tied items in with chance 1/n gives all the same chance.
            ties += 1;
            if random.random_range(0..ties) == 0 {
                chosen = Some(item);
            }
        }
    }
    chosen.expect("there is something to choose from")
}

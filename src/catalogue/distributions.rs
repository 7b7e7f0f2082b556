//! The built-in distributions, and the checks that take more than one argument at a time.

use std::sync::Arc;

use super::arguments::{ArgumentError, Arguments};
use super::domain::Domain::{NotNegative, Positive, Probability, Reward, Whole};
use super::entry::{Entry, entry};
use super::parameter::{Parameter, ParameterKind};
use crate::diagnostic::Code;
use crate::model::Number;
use crate::model::distribution::{
    Beta, Binomial, Discrete, Distribution, Exponential, LogNormal, Normal, Poisson, Uniform,
};

type MadeDistribution = Result<Arc<dyn Distribution>, ArgumentError>;
type MakeDistribution = fn(&Arguments) -> MadeDistribution;

const MAX_TRIALS: u64 = 1_000_000_000;
const MAX_MEAN_IN_SDS: f64 = 1e12;
const MAX_POISSON_MEAN: f64 = 1e12;

pub const DISTRIBUTIONS: &[Entry<MakeDistribution>] = &[
    entry(
        "bernoulli",
        &[Parameter::number("p", Probability)],
        "1 with chance p, else 0.",
        |arguments| Ok(Arc::new(Binomial::new(1, arguments.number("p")))),
    ),
    entry(
        "binomial",
        &[
            Parameter::number("n", Whole(1, MAX_TRIALS)),
            Parameter::number("p", Probability),
        ],
        "The successes in n trials, each with chance p.",
        |arguments| {
            Ok(Arc::new(Binomial::new(
                arguments.whole("n"),
                arguments.number("p"),
            )))
        },
    ),
    entry(
        "normal",
        &[
            Parameter::number("mean", Reward),
            Parameter::number("sd", NotNegative).named().choice(),
            Parameter::number("variance", NotNegative).named().choice(),
        ],
        "The bell curve. Its spread is given by name.",
        normal,
    ),
    entry(
        "poisson",
        &[Parameter::number("mean", NotNegative)],
        "A count of independent events.",
        poisson,
    ),
    entry(
        "exponential",
        &[
            Parameter::number("mean", Positive).named().choice(),
            Parameter::number("rate", Positive).named().choice(),
        ],
        "A waiting time. The mean is 1/rate.",
        exponential,
    ),
    entry(
        "uniform",
        &[
            Parameter::number("low", Reward),
            Parameter::number("high", Reward),
        ],
        "Any value from low to high alike.",
        uniform,
    ),
    entry(
        "beta",
        &[
            Parameter::number("a", Positive),
            Parameter::number("b", Positive),
        ],
        "A value from 0 to 1 with mean a/(a + b).",
        |arguments| {
            Ok(Arc::new(Beta::new(
                arguments.number("a"),
                arguments.number("b"),
            )))
        },
    ),
    entry(
        "lognormal",
        &[
            Parameter::number("mu", Reward).named(),
            Parameter::number("sigma", NotNegative).named(),
        ],
        "A value whose logarithm is normal, with mean mu and standard deviation sigma.",
        lognormal,
    ),
    entry(
        "discrete",
        &[
            Parameter::new("values", ParameterKind::List(Reward)),
            Parameter::new("probabilities", ParameterKind::List(Probability)).choice(),
            Parameter::new("weights", ParameterKind::List(NotNegative))
                .named()
                .choice(),
        ],
        "One of a list of values, each with its chance, or with a weight in proportion to it.",
        discrete,
    ),
    entry(
        "constant",
        &[Parameter::number("x", Reward)],
        "Always x.",
        |arguments| Ok(Arc::new(Normal::constant(arguments.number("x").clone()))),
    ),
];

fn normal(arguments: &Arguments) -> MadeDistribution {
    let mean = arguments.number("mean");
    let variance = match arguments.maybe_number("sd") {
        Some(sd) => sd.to_f64() * sd.to_f64(),
        None => arguments.float("variance"),
    };
    check_noise_shows(mean, variance.sqrt(), "mean")?;
    Ok(Arc::new(Normal::new(mean.clone(), variance)))
}

/// Refuses a spread that is too small beside its mean, and blames `parameter`.
fn check_noise_shows(mean: &Number, sd: f64, parameter: &'static str) -> Result<(), ArgumentError> {
    if sd > 0.0 && mean.to_f64().abs() > MAX_MEAN_IN_SDS * sd {
        let message = "the mean is above the limit of 1e12 standard deviations, where rounding would hide the noise";
        let help = "take the same amount off every arm's mean, or use `constant`";
        return Err(ArgumentError::new(Code::Limit, parameter, message, help));
    }
    Ok(())
}

fn poisson(arguments: &Arguments) -> MadeDistribution {
    let mean = arguments.number("mean");
    if mean.to_f64() > MAX_POISSON_MEAN {
        let message = "the mean is above the limit of 1e12";
        let help = if mean.to_f64().sqrt() > MAX_MEAN_IN_SDS {
            format!("use `constant({mean})`, since rounding would hide the noise at this size")
        } else {
            format!("use `normal({mean}, variance = {mean})`, which is as good at this size")
        };
        return Err(ArgumentError::new(Code::Limit, "mean", message, help));
    }
    Ok(Arc::new(Poisson::new(mean.clone())))
}

fn exponential(arguments: &Arguments) -> MadeDistribution {
    let mean = match arguments.maybe_number("rate") {
        Some(rate) => Number::from(1)
            .over(rate)
            .expect("a rate is positive and bounded"),
        None => arguments.number("mean").clone(),
    };
    Ok(Arc::new(Exponential::new(mean)))
}

fn uniform(arguments: &Arguments) -> MadeDistribution {
    let low = arguments.number("low");
    let high = arguments.number("high");
    if low > high {
        let message = format!("`high` is {high}, which is below `low`");
        let help = format!("give the lower end first: `uniform({high}, {low})`");
        return Err(ArgumentError::new(Code::OutOfRange, "high", message, help));
    }
    let uniform = Uniform::new(low, high);
    // The width is taken from the exact ends, which may round to the same float.
    let width = high.minus(low).expect("the ends are of bounded size");
    check_noise_shows(&uniform.mean(), width.to_f64() / 12f64.sqrt(), "high")?;
    Ok(Arc::new(uniform))
}

fn lognormal(arguments: &Arguments) -> MadeDistribution {
    /// The logarithm of 1e100, the largest reward.
    const LARGEST_LOGARITHM: f64 = 230.0;
    let mu = arguments.float("mu");
    let sigma = arguments.float("sigma");
    // This is the logarithm of the mean, with ten standard deviations to spare.
    let highest_logarithm = mu + sigma * (10.0 + 0.5 * sigma);
    if highest_logarithm > LARGEST_LOGARITHM {
        let (culprit, help) = if mu > LARGEST_LOGARITHM / 2.0 {
            (
                "mu",
                "`mu` is the mean of the reward's logarithm: for rewards near x, write `mu = ln(x)`",
            )
        } else {
            (
                "sigma",
                "`sigma` is the spread of the reward's logarithm: for rewards mostly within a factor x of the middle one, write `sigma = ln(x)`",
            )
        };
        let message = "these rewards could be larger than 1e100";
        return Err(ArgumentError::new(Code::OutOfRange, culprit, message, help));
    }
    Ok(Arc::new(LogNormal { mu, sigma }))
}

fn discrete(arguments: &Arguments) -> MadeDistribution {
    let values = arguments.list("values");
    let are_weights = arguments.maybe_list("weights").is_some();
    let (parameter, noun) = if are_weights {
        ("weights", "weight")
    } else {
        ("probabilities", "probability")
    };
    let refused = |message: String, help: &str| {
        ArgumentError::new(Code::OutOfRange, parameter, message, help)
    };
    let weights = arguments.list(parameter);
    if values.len() != weights.len() {
        let message = format!(
            "the lists have different lengths: {} and {}",
            values.len(),
            weights.len()
        );
        return Err(refused(message, &format!("give one {noun} for each value")));
    }

    let total = sum(weights.iter().cloned());
    let pairs = values.iter().zip(weights);
    let products = pairs.clone().map(|(value, weight)| value.times(weight));
    let mut mean = sum(products.flatten());
    let mut scale = 1.0;
    if are_weights {
        scale = total.to_f64();
        if scale == 0.0 {
            let message = "the weights are all 0".into();
            return Err(refused(message, "give at least one value a weight above 0"));
        }
        mean = mean.over(&total).expect("a mean lies among its values");
    } else if !is_one(&total) {
        let message = format!("the probabilities add up to {total}, not to 1");
        let help = "adjust one, use exact fractions such as `1/3`, or give them as `weights = …`";
        return Err(refused(message, help));
    }
    let outcomes = pairs.map(|(value, weight)| (value.to_f64(), weight.to_f64() / scale));
    Ok(Arc::new(Discrete::new(outcomes.collect(), mean)))
}

fn is_one(total: &Number) -> bool {
    match total.exact() {
        Some(total) => total.is_one(),
        None => (total.to_f64() - 1.0).abs() <= 1e-9,
    }
}

fn sum(terms: impl Iterator<Item = Number>) -> Number {
    let mut total = Number::from(0);
    for term in terms {
        total = total
            .plus(&term)
            .expect("the terms' domains keep the sum small");
    }
    total
}

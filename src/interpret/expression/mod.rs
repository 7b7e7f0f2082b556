//! The values of expressions, and the arguments of calls.

mod arguments;
mod arithmetic;
mod binding;
mod column;
mod domain;
mod draw_mistakes;
mod evaluate;
mod formula;
mod lists;
mod unknown;
mod vocabulary;

pub use arguments::{CheckedCall, References, check_call, check_call_with_references};
pub use binding::bind;
pub use domain::{check_domain, evaluate_in_domain};
pub use draw_mistakes::drawn_length;
pub use evaluate::{calls_draw, constant, evaluate, evaluate_list, evaluate_number, evaluate_term};
pub use unknown::{find_built_in, takes_a_number};
pub use vocabulary::{Measures, Vocabulary};

//! Gives each policy and each arm in each run a stream of random numbers of its own.
//!
//! A stream depends on nothing but the seed, the run's number and its owner. So a run is the same
//! on any thread, and whichever other policies and reports the scenario has.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::model::{DeclaredId, Stream};

/// Runs are counted from 0.
pub fn policy_stream(seed: u64, run: u64) -> Stream {
    stream(seed, run, 0)
}

/// The arm is known by its declaration, so that a change of prices leaves its rewards alone.
pub fn reward_stream(seed: u64, run: u64, arm: DeclaredId) -> Stream {
    stream(seed, run, 1 + arm.0 as u64)
}

/// An arm's bills have a stream apart from its rewards'.
pub fn bill_stream(seed: u64, run: u64, arm: DeclaredId) -> Stream {
    stream(seed, run, (1 << 32) + arm.0 as u64)
}

/// The stream from which one part of a scenario draws a run's instance. The part is known by its
/// words, such as `reward` and an arm's name, so no other statement can change what it draws.
pub fn instance_stream(seed: u64, run: u64, words: [&str; 2]) -> Stream {
    // This is the FNV-1a hash, which is the same on every system. No text has the byte 0xff.
    let mut owner: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |byte: u8| owner = (owner ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    for word in words {
        word.bytes().for_each(&mut add);
        add(0xff);
    }
    stream(seed, run, owner)
}

/// Side runs are numbered from here, far past any plain run.
pub const FIRST_SIDE_RUN: u64 = 1 << 40;

/// The stream for the simulator's own choices about a side run.
pub fn side_run_stream(seed: u64, run: u64) -> Stream {
    stream(seed, run, u64::MAX)
}

fn stream(seed: u64, run: u64, owner: u64) -> Stream {
    let mut key = 0;
    for part in [seed, run, owner] {
        key = SplitMix64::seed_from_u64(key ^ part).next_u64();
    }
    Stream::seed_from_u64(key)
}

//! Tests that go through the binary or the public API. They share one executable, which links once.

// The tests set up and inspect files of their own.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod bills;
mod bills_reference;
mod budgets;
mod checking;
mod commands;
mod docs;
mod draws;
mod editor;
mod embedding;
mod formatting;
mod formulas;
mod golden;
mod help;
mod how_sure;
mod language;
mod layers;
mod library;
mod limits;
mod live;
mod logs;
mod new_from;
mod paper;
mod papers;
mod plain;
mod policies;
mod recipes;
mod reference;
mod reports;
mod shortcuts;
mod statistics;
mod support;
mod thrifty;

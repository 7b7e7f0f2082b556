mod formula;
mod model;
mod policy;
mod report;
mod simulation;
mod text;
